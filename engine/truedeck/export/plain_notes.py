"""A frame's notes for the programs that show plain text."""

from truedeck.deck.model import Notes
from truedeck.text.runs import Paragraph, plain


def plain_notes(notes: Notes) -> str:
    return "\n\n".join(
        f"{kind.title()}:{' ' if prose[0].kind == 'text' else chr(10)}" + "\n".join(map(_line, prose))
        for kind, prose in notes._asdict().items()
        if prose
    )


def _line(paragraph: Paragraph) -> str:
    if paragraph.kind != "item":
        return plain((paragraph,))
    marker = "•" if paragraph.number is None else f"{paragraph.number}."
    return f"{'    ' * paragraph.depth}{marker} {plain((paragraph,))}"
