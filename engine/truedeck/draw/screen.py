"""All that is on the screen at one moment, before it is measured."""

from typing import Literal, NamedTuple

from truedeck.draw.shapes import Shape
from truedeck.text.runs import Prose


class Screen(NamedTuple):
    kind: Literal["slide", "title", "divider"] = "slide"
    section: str = ""
    title: Prose = ()
    above: tuple[Shape, ...] = ()
    figure: Shape | None = None
    below: tuple[Shape, ...] = ()
    footnotes: tuple[Prose, ...] = ()
    footer: Prose = ()
    steps: tuple[str, ...] = ()
    step: int = 0
    outline: tuple[tuple[str, str, bool], ...] = ()
    """For a divider: each section's numeral, its name, and whether it begins here."""
