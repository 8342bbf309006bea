"""Highlighted source code, with lines that are marked step by step."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, TypeAlias

from truedeck.draw.containers import column, overlay
from truedeck.draw.shapes import Box, Shape, Text
from truedeck.problems import LectureError
from truedeck.text.runs import Paragraph, Run

Lines: TypeAlias = int | str | Iterable[int | str]

MOST_LINES = 60
_INSET = (12, 0)
# The first kind that a token is of gives its tone.
_TONES = {
    "Comment": "muted",
    "Literal.String.Doc": "muted",
    "Keyword": "purple",
    "Operator.Word": "purple",
    "Name.Decorator": "purple",
    "Literal.String": "teal",
    "Literal.Number": "amber",
    "Name.Function": "blue",
    "Name.Class": "blue",
    "Name.Builtin": "blue",
    "Name.Tag": "blue",
}


def code(
    source: Callable[..., Any] | str,
    *,
    marks: Mapping[str, Lines] | Lines = (),
    body: bool = False,
    language: str = "python",
) -> Shape:
    """A function, a class or a string of code. `body` leaves out the signature and the docstring.

    `marks` picks lines by a piece of their text or their number from 1: `{"step name": ["softmax", 4]}`,
    or without step names to mark them always.
    """
    text = source if isinstance(source, str) else _source_of(source)
    lines = textwrap.dedent("\n".join(text.expandtabs(4).splitlines())).strip("\n").split("\n")
    indent = len(lines[0]) - len(lines[0].lstrip())
    if not isinstance(source, str):  # A string or comment inside may begin further left than the def.
        lines = [line.removeprefix(" " * indent) for line in lines]
    lines = _body(lines) if body else lines
    if not any(lines) or len(lines) > MOST_LINES:
        count = len(lines) if any(lines) else "no"
        raise LectureError(
            f"the code has {count} lines; show 1 to {MOST_LINES}, of which about 16 fit a slide"
        )

    rows = [Text((Paragraph(runs),), "ink", "label") for runs in _highlighted(lines, language)]
    layers: list[Shape] = [Box("ink", "none", _INSET, children=(_listing(rows),))]
    steps: Mapping[str, Lines] = marks if isinstance(marks, Mapping) else {"": marks}
    for step, picks in steps.items():
        if marked := _picked(picks, lines):
            bands = _bands(rows, marked, max(range(len(lines)), key=lambda at: len(lines[at])))
            layers.append(bands.only(step) if step else bands)
    return overlay(*layers, align="left").described("Code:\n" + "\n".join(lines))


def _source_of(thing: Callable[..., Any]) -> str:
    try:
        return inspect.getsource(thing)
    except (OSError, TypeError):
        name = getattr(thing, "__name__", f"a {type(thing).__name__}")
        raise LectureError(
            f"cannot find the source of {name}; give code() a function, method or class from a file, or a string"
        ) from None


def _body(lines: list[str]) -> list[str]:
    try:
        [definition] = ast.parse("\n".join(lines)).body
    except (SyntaxError, ValueError):
        definition = ast.Pass()
    if not isinstance(definition, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        raise LectureError("body=True needs one def or class; leave it out")
    first = definition.body[0]
    start, before = first.lineno - 1, lines[first.lineno - 1].encode()[: first.col_offset].decode()
    if before.strip():
        return [lines[start].removeprefix(before), *lines[start + 1 :]]
    if ast.get_docstring(definition) is not None:
        start = first.end_lineno or start
    else:
        while not lines[start - 1].strip() or lines[start - 1].lstrip().startswith(("#", "@")):
            start -= 1
    return "\n".join(line.removeprefix(before) for line in lines[start:]).strip("\n").split("\n")


def _highlighted(lines: Sequence[str], language: str) -> Iterator[tuple[Run, ...]]:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        raise LectureError(f"Pygments knows no language {language!r}; use 'text' for no colours") from None
    toned: list[list[tuple[str, str]]] = [[]]
    for kind, text in lexer.get_tokens("\n".join(line.rstrip() for line in lines)):
        tone = next((tone for name, tone in _TONES.items() if str(kind).startswith(f"Token.{name}")), "")
        first, *rest = text.split("\n")
        toned[-1].append((tone, first))
        toned += [[(tone, piece)] for piece in rest]
    for pieces in toned[: len(lines)]:
        alike = groupby((piece for piece in pieces if piece[1]), key=lambda piece: piece[0])
        runs = tuple(Run("".join(text for _, text in same), code=True, tone=tone) for tone, same in alike)
        yield runs or (Run(" ", code=True),)


def _picked(picks: Lines, lines: Sequence[str]) -> set[int]:
    marked = set()
    for pick in [picks] if isinstance(picks, int | str) else picks:
        found = {
            at for at, line in enumerate(lines) if (pick in line if isinstance(pick, str) else pick == at + 1)
        }
        if not found:
            raise LectureError(
                f"no line of the code matches the mark {pick!r}; give a piece of a line, or 1 to {len(lines)}"
            )
        marked |= found
    return marked


def _listing(rows: Iterable[Shape]) -> Shape:
    return column(*rows, gap="hair", align="left")


def _bands(rows: Sequence[Shape], marked: set[int], longest: int) -> Shape:
    """Unseen copies of the lines give each band its place and its size."""
    unseen = [row.shown(False) for row in rows]
    pieces = []
    for is_marked, run in groupby(range(len(rows)), key=marked.__contains__):
        room = overlay(_listing(unseen[at] for at in run), unseen[longest], align="left")
        pieces.append(Box("prediction", "soft" if is_marked else "none", _INSET, children=(room,)))
    return _listing(pieces)
