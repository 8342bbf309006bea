"""Libraries' settings that change results.

Only what differs from a default counts, so it does not matter whether a library has been imported yet.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

Settings = dict[str, Any]


class _Options(NamedTuple):
    module: str
    defaults: Settings
    read: Callable[[Any], Mapping[str, Any]]
    write: Callable[[Any, Settings], object]

    def changed(self) -> Settings:
        now = self.read(module) if (module := sys.modules.get(self.module)) else {}
        return {name: now[name] for name, usual in self.defaults.items() if now.get(name, usual) != usual}


def _set_decimal(decimal: Any, options: Settings) -> None:
    context = decimal.getcontext()
    context.prec, context.rounding = options["prec"], options["rounding"]


_OPTIONS = {
    "NumPy's printing": _Options(
        "numpy",
        {"precision": 8, "threshold": 1000, "edgeitems": 3, "linewidth": 75, "suppress": False, "sign": "-"}
        | {"floatmode": "maxprec", "nanstr": "nan", "infstr": "inf", "legacy": False, "formatter": None},
        lambda numpy: numpy.get_printoptions(),
        lambda numpy, options: numpy.set_printoptions(**options),
    ),
    "torch's printing": _Options(
        "torch._tensor_str",
        {"precision": 4, "threshold": 1000, "edgeitems": 3, "linewidth": 80, "sci_mode": None},
        lambda printing: vars(printing.PRINT_OPTS),
        lambda printing, options: printing.set_printoptions(**options),
    ),
    "decimal's context": _Options(
        "decimal",
        {"prec": 28, "rounding": "ROUND_HALF_EVEN"},
        lambda decimal: {"prec": decimal.getcontext().prec, "rounding": decimal.getcontext().rounding},
        _set_decimal,
    ),
}


def library_settings() -> dict[str, object]:
    """The caller's, by a label for `--explain`."""
    found = {
        "torch's settings": _torch_modes(),
        **{label: each.changed() for label, each in _OPTIONS.items()},
    }
    return {label: settings for label, settings in found.items() if settings}


@contextmanager
def options_restored() -> Iterator[None]:
    before = [(options, options.changed()) for options in _OPTIONS.values()]
    try:
        yield
    finally:
        for options, changed in before:
            if options.changed() != changed:
                options.write(sys.modules[options.module], options.defaults | changed)


def _torch_modes() -> str:
    torch = sys.modules.get("torch")
    if torch is None or not hasattr(torch, "get_default_device"):
        return ""
    modes = (
        torch.get_default_dtype() != torch.float32 and torch.get_default_dtype(),
        not torch.is_grad_enabled() and "no_grad",
        torch.is_inference_mode_enabled() and "inference_mode",
        torch.is_autocast_enabled("cpu") and f"autocast {torch.get_autocast_dtype('cpu')}",
        torch._C._len_torch_function_stack() and torch.get_default_device(),
    )
    return " ".join(str(each) for each in modes if each)
