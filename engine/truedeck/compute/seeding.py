"""Gives a computed function, or a lecture, the same random numbers and one torch thread, and the caller its own back."""

import random  # noqa: F401 (it is looked up in sys.modules, like the others)
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import ModuleType
from typing import Any

from truedeck.compute.importing import ImportWrapper
from truedeck.compute.settings import options_restored

# For each module with a global generator, the functions that read and set its state.
_GENERATORS = {
    "random": ("getstate", "setstate"),
    "numpy.random": ("get_state", "set_state"),
    "torch": ("get_rng_state", "set_rng_state"),
}


class _Run:
    def __init__(self, seed: int, undo: ExitStack, loads_lecture: bool) -> None:
        self.loads_lecture = loads_lecture
        self.seed = seed
        self.undo = undo
        self.seeded: set[str] = set()
        self.is_importing = False

    def seed_loaded_libraries(self) -> None:
        for name in _GENERATORS:
            if name in sys.modules and name not in self.seeded:
                self.seeded.add(name)
                _save_state(name, self.undo)
                if name == "torch":
                    _seed_torch(sys.modules[name], self.seed, self.undo)
                else:
                    sys.modules[name].seed(self.seed)


_running: list[_Run] = []


@contextmanager
def seeded(seed: int, loads_lecture: bool = False) -> Iterator[None]:
    _imports.install()
    with options_restored(), ExitStack() as undo:
        _running.append(_Run(seed, undo, loads_lecture))
        undo.callback(_running.pop)
        _running[-1].seed_loaded_libraries()
        yield


def seeded_lecture() -> AbstractContextManager[None]:
    """For a lecture's top level. Its seed, like a slide's, differs from that of a computed function."""
    return seeded(1, loads_lecture=True)


def seeded_slide() -> AbstractContextManager[None]:
    return seeded(2)


def _save_state(name: str, undo: ExitStack) -> None:
    read, write = (getattr(sys.modules[name], each) for each in _GENERATORS[name])
    undo.callback(write, read())


def _seed_torch(torch: Any, seed: int, undo: ExitStack) -> None:
    undo.callback(torch.set_default_dtype, torch.get_default_dtype())
    undo.callback(torch.set_grad_enabled, torch.is_grad_enabled())
    undo.callback(torch.set_num_threads, torch.get_num_threads())
    # The number of threads decides the order of additions, and so the last digits.
    torch.set_num_threads(1)
    if torch.accelerator.current_accelerator() is None:
        torch.default_generator.manual_seed(seed)  # torch.manual_seed also records a stack trace per device.
        return
    if torch.cuda.is_initialized():
        undo.callback(torch.cuda.set_rng_state_all, torch.cuda.get_rng_state_all())
    torch.manual_seed(seed)


@contextmanager
def _as_if_imported_before(module: ModuleType) -> Iterator[None]:
    """Some imports draw random numbers, and others bring a generator that is yet to be seeded."""
    with ExitStack() as afterwards:
        is_own = getattr(module.__loader__, "loads_project", False)
        if _running and not (run := _running[-1]).is_importing and not (is_own and run.loads_lecture):
            run.is_importing = True
            afterwards.callback(setattr, run, "is_importing", False)
            for each in reversed(_running):  # Callbacks run last to first: the outermost call seeds first.
                afterwards.callback(each.seed_loaded_libraries)
            for name in run.seeded:
                _save_state(name, afterwards)
        yield


_imports = ImportWrapper(lambda _: bool(_running) and not _running[-1].is_importing, _as_if_imported_before)
