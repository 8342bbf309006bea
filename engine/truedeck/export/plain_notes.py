"""Notes for the programs that show plain text."""

from collections.abc import Mapping

from truedeck.deck.model import Deck, Frame
from truedeck.export.linear_maths import linear
from truedeck.text.runs import Paragraph, Prose, maths_in
from truedeck.typeset.mathml import Equation, mathml


def plain_notes(deck: Deck) -> dict[Frame, list[tuple[str, str]]]:
    """The name of each note of each frame, and what follows it: a sentence after a space, else a new line."""
    pieces = maths_in(prose for frame in deck.frames for prose in frame.view.notes)
    equations = mathml((maths, False) for maths, _ in pieces)
    return {
        frame: [(f"{name}.", _text(prose, equations)) for name, prose in frame.view.notes.titled().items()]
        for frame in deck.frames
    }


def _text(prose: Prose, equations: Mapping[Equation, str]) -> str:
    return (" " if prose[0].kind == "text" else "\n") + "\n".join(_line(each, equations) for each in prose)


def _line(paragraph: Paragraph, equations: Mapping[Equation, str]) -> str:
    words = "".join(linear(equations[run.text, False]) if run.math else run.text for run in paragraph.runs)
    if paragraph.kind != "item":
        return words
    marker = "•" if paragraph.number is None else f"{paragraph.number}."
    return f"{'    ' * paragraph.depth}{marker} {words}"
