"""The form that all text takes between its source and every output."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias


class Run(NamedTuple):
    """A stretch of text in one style. With `math`, `text` is Typst maths."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    math: bool = False
    tone: str = ""
    link: str = ""
    """A URL, or `#` and the id of a frame."""


class Paragraph(NamedTuple):
    runs: tuple[Run, ...]
    kind: Literal["text", "item", "heading", "equation", "code", "typst"] = "text"
    depth: int = 0
    """How deep an item is nested, from 0, or a heading's level."""
    number: int | None = None
    """An item's place in a numbered list."""


Prose: TypeAlias = tuple[Paragraph, ...]

_UNSEEN = re.compile(r"^ +| +$|[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}


def visible(token: str) -> str:
    """A token as it is shown: literally, with a sign for whatever would leave no ink."""
    if not token:
        return "“”"
    if token.isalnum():
        return token
    return _UNSEEN.sub(lambda found: "".join(_SIGNS.get(c, ascii(c)[1:-1]) for c in found[0]), token)


def literal(text: str) -> Prose:
    return (Paragraph((Run(text),)),) if text else ()


def equation(maths: str) -> Prose:
    return (Paragraph((Run(maths, math=True),)),)


def maths_in(proses: Iterable[Prose]) -> Iterator[tuple[str, bool]]:
    """Each piece of maths, and whether it has a line of its own."""
    for prose in proses:
        for paragraph in prose:
            yield from ((run.text, paragraph.kind == "equation") for run in paragraph.runs if run.math)


def plain(prose: Prose | str) -> str:
    """The words alone, for search, bookmarks and screen readers."""
    if isinstance(prose, str):
        return prose
    return "\n".join("".join(spoken(run.text) if run.math else run.text for run in p.runs) for p in prose)


def spoken(maths: str) -> str:
    """Typst maths without the quotes around its strings."""
    return re.sub(r'"((?:[^"\\]|\\.)*)"', lambda found: re.sub(r"\\(.)", r"\1", found[1]), maths).strip()


def quoted(text: str) -> str:
    """A string literal of Typst, in code or in maths."""
    return (
        '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'
    )
