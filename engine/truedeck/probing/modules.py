"""One forward pass of any `nn.Module`, with what each of its parts returned."""

import copy
import inspect
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, fields, is_dataclass
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING, Any

from truedeck.problems import LectureError

if TYPE_CHECKING:
    from torch import nn


@dataclass(frozen=True)
class ByName:
    """NumPy arrays under the names of `named_modules()`."""

    calls: dict[str, list[Any]] = field(default_factory=dict)
    """A value for each time that a part ran."""

    def __getitem__(self, name: str) -> Any:
        if name not in self.calls:
            near = get_close_matches(str(name), self.calls, 5, 0.4) or list(self.calls)[:12]
            raise LectureError(
                f"nothing is recorded as {name!r}; there is: {', '.join(map(repr, near)) or 'nothing'}"
            )
        if (count := len(self.calls[name])) > 1:
            raise LectureError(f"{name!r} ran {count} times; choose one, as in .calls[{name!r}][0]")
        return self.calls[name][0]

    def __iter__(self) -> Iterator[str]:
        return iter(self.calls)

    def __len__(self) -> int:
        return len(self.calls)


@dataclass(frozen=True)
class Recorded(ByName):
    """`trace["layers.0"]` is what that part returned."""

    attention: ByName = field(default_factory=ByName)
    """The weights of each `nn.MultiheadAttention`: (batch, heads, n, m), or (heads, n, m) without a batch."""

    @property
    def output(self) -> Any:
        return self.calls[""][-1]


def record(module: "nn.Module", /, *inputs: Any, **options: Any) -> Recorded:
    """Runs `module(*inputs, **options)` in evaluation mode, and leaves the module as it was."""
    import torch

    if not isinstance(module, torch.nn.Module):
        raise LectureError(f"record() takes an nn.Module, then its inputs, not {type(module).__name__}")
    if any(isinstance(part, torch.jit.ScriptModule) for part in module.modules()):
        raise LectureError("a TorchScript module hides its parts; record the module that it was made from")
    if any(map(torch.nn.parameter.is_lazy, module.parameters())):
        raise LectureError("the module has lazy layers without weights; run it once before you record it")
    trace = Recorded()

    def keep(name: str, part: "nn.Module", args: Any, kwargs: Any, output: Any) -> None:
        trace.calls.setdefault(name, []).append(_as_numpy(output))
        # A subclass with a forward of its own may compute anything.
        if type(part).forward is torch.nn.MultiheadAttention.forward:
            trace.attention.calls.setdefault(name, []).append(_weights(part, args, kwargs))

    with ExitStack() as stack:
        stack.enter_context(_restored(module))
        stack.enter_context(torch.no_grad())
        # The fast path is one native call, in which no part of a layer is seen.
        stack.callback(torch.backends.mha.set_fastpath_enabled, torch.backends.mha.get_fastpath_enabled())
        torch.backends.mha.set_fastpath_enabled(False)
        for name, part in module.named_modules():
            stack.enter_context(part.register_forward_hook(partial(keep, name), with_kwargs=True))
        module.eval()
        module(*inputs, **options)
    return trace


def _weights(attention: "nn.Module", args: Any, kwargs: Any) -> Any:
    """Layers ask for no weights, or for their mean over the heads, so the same call is made again."""
    given = inspect.signature(attention.forward).bind(*args, **kwargs).arguments
    return _as_numpy(attention.forward(**given | {"need_weights": True, "average_attn_weights": False})[1])


@contextmanager
def _restored(module: "nn.Module") -> Iterator[None]:
    """Puts back modes, attributes and tensors, which a forward pass may change even in evaluation mode."""
    import torch

    attributes = [(vars(part), dict(vars(part))) for part in module.modules()]
    held = [
        (value, copy.copy(value))
        for _, before in attributes
        for value in before.values()
        if isinstance(value, list | dict)
    ]
    tensors = [(each, each.detach().clone()) for each in (*module.parameters(), *module.buffers())]
    try:
        yield
    finally:
        for container, before in (*held, *attributes):
            container.clear()
            container.extend(before) if isinstance(container, list) else container.update(before)
        for tensor, values in tensors:
            if tensor.layout == torch.strided and not torch.equal(tensor, values):
                tensor.data = values


def _as_numpy(value: Any) -> Any:
    """A copy, because a later layer may work in place. What is no plain data becomes None."""
    import torch

    if isinstance(value, torch.Tensor):
        value = value.detach().cpu().to_dense()
        return (value.float() if value.dtype == torch.bfloat16 else value).numpy().copy()
    if isinstance(value, Mapping):
        return {key: _as_numpy(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(_as_numpy, value))
    if is_dataclass(value):
        return {each.name: _as_numpy(getattr(value, each.name)) for each in fields(value)}
    return value if isinstance(value, bool | int | float | str) else None
