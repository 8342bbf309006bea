"""Gives a computed function the same random numbers and one torch thread, and the caller its own back."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from truedeck.compute.importing import after_import

_running: list[tuple[int, ExitStack]] = []


def _seed_python(module: Any, seed: int, undo: ExitStack) -> None:
    undo.callback(module.setstate, module.getstate())
    module.seed(seed)


def _seed_numpy(module: Any, seed: int, undo: ExitStack) -> None:
    undo.callback(module.set_state, module.get_state())
    module.seed(seed)


def _seed_torch(torch: Any, seed: int, undo: ExitStack) -> None:
    undo.callback(torch.set_rng_state, torch.get_rng_state())
    undo.callback(torch.set_default_dtype, torch.get_default_dtype())
    undo.callback(torch.set_grad_enabled, torch.is_grad_enabled())
    undo.callback(torch.set_num_threads, torch.get_num_threads())
    # The number of threads decides the order of additions, and so the last digits.
    torch.set_num_threads(1)
    if torch.accelerator.current_accelerator() is None:
        torch.default_generator.manual_seed(seed)  # A hundred times quicker than torch.manual_seed.
        return
    if torch.cuda.is_initialized():
        undo.callback(torch.cuda.set_rng_state_all, torch.cuda.get_rng_state_all())
    torch.manual_seed(seed)


_SEEDERS = {"numpy.random": _seed_numpy, "torch": _seed_torch}


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    _seed_on_import()
    with ExitStack() as undo:
        _seed_python(random, seed, undo)
        for name, seed_library in _SEEDERS.items():
            if name in sys.modules:
                seed_library(sys.modules[name], seed, undo)
        _running.append((seed, undo))
        undo.callback(_running.pop)
        yield


def torch_settings() -> str:
    """The caller's settings that change results. Empty when they are the defaults or torch is not loaded."""
    torch = sys.modules.get("torch")
    if torch is None or not hasattr(torch, "get_default_device"):
        return ""
    settings = (
        torch.get_default_dtype() != torch.float32 and torch.get_default_dtype(),
        not torch.is_grad_enabled() and "no_grad",
        torch.is_inference_mode_enabled() and "inference_mode",
        torch.is_autocast_enabled("cpu") and f"autocast {torch.get_autocast_dtype('cpu')}",
        torch._C._len_torch_function_stack() and torch.get_default_device(),
    )
    return " ".join(str(each) for each in settings if each)


@cache
def _seed_on_import() -> None:
    def listener(seed_library: Callable[[Any, int, ExitStack], None]) -> Callable[[Any], None]:
        def seed_running_calls(module: Any) -> None:
            # Outermost first, as if the library had been there when each call began.
            for seed, undo in _running:
                seed_library(module, seed, undo)

        return seed_running_calls

    for name, seed_library in _SEEDERS.items():
        after_import(name, listener(seed_library))
