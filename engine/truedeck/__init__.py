"""Machine-learning lectures in which every number and picture comes from a model that ran."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truedeck.building import Built, build, check
    from truedeck.compute import computed, together
    from truedeck.deck.guide import Guide
    from truedeck.deck.lecture import Control, Lecture, Section
    from truedeck.deck.slide import Slide
    from truedeck.problems import LectureError
    from truedeck.text.numbers import given
    from truedeck.theme import Theme

__all__ = [
    "Built",
    "Control",
    "Guide",
    "Lecture",
    "LectureError",
    "Section",
    "Slide",
    "Theme",
    "build",
    "check",
    "computed",
    "given",
    "together",
]

# Names load on first use, so that `truedeck --help` and an unchanged build import almost nothing.
_HOMES = {
    "Built": "building",
    "Control": "deck.lecture",
    "Guide": "deck.guide",
    "Lecture": "deck.lecture",
    "LectureError": "problems",
    "Section": "deck.lecture",
    "Slide": "deck.slide",
    "Theme": "theme",
    "build": "building",
    "check": "building",
    "computed": "compute",
    "given": "text.numbers",
    "together": "compute",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'truedeck' has no attribute {name!r}")
        return getattr(import_module(f"truedeck.{_HOMES[name]}"), name)
