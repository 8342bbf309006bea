"""Notes for the programs that show plain text."""

from truedeck.text.runs import Paragraph, Prose, plain


def plain_text(prose: Prose) -> str:
    """What follows a note's name: a sentence after a space, anything else on a new line."""
    return (" " if prose[0].kind == "text" else "\n") + "\n".join(map(_line, prose))


def _line(paragraph: Paragraph) -> str:
    if paragraph.kind != "item":
        return plain((paragraph,))
    marker = "•" if paragraph.number is None else f"{paragraph.number}."
    return f"{'    ' * paragraph.depth}{marker} {plain((paragraph,))}"
