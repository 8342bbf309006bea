"""Machine-learning lectures in which every number and picture comes from a model that ran."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truedeck.compute import computed, together
    from truedeck.problems import LectureError

__all__ = ["LectureError", "computed", "together"]

# Names load on first use, so that `truedeck --help` and an unchanged build import almost nothing.
_HOMES = {
    "LectureError": "problems",
    "computed": "compute",
    "together": "compute",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'truedeck' has no attribute {name!r}")
        return getattr(import_module(f"truedeck.{_HOMES[name]}"), name)
