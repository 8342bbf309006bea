"""Maths as MathML, through Typst's HTML export."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from truedeck.problems import LectureError
from truedeck.text.runs import quoted
from truedeck.theme import Theme
from truedeck.typeset.compiler import new_compiler

Equation: TypeAlias = tuple[str, bool]
"""Typst maths, and whether it has a line of its own."""

_MOST_KEPT = 20_000
_known: dict[Equation, str] = {}


def mathml(equations: Iterable[Equation]) -> dict[Equation, str]:
    """Converts in one batch those that this process has not converted yet."""
    wanted = dict.fromkeys(equations)
    if len(_known) > _MOST_KEPT:
        _known.clear()
    if new := [equation for equation in wanted if equation not in _known]:
        _known.update(zip(new, _converted(new), strict=True))
    return {equation: _known[equation] for equation in wanted}


def _converted(equations: list[Equation]) -> list[str]:
    import typst

    dollars = (f"$ {text} $" if block else f"${text}$" for text, block in equations)
    source = "\n".join(f"#html.section(eval({quoted(each)}))" for each in dollars)
    try:
        html = new_compiler(Theme(), False).compile(source.encode(errors="replace"), format="html")
    except typst.TypstError as error:
        raise LectureError(f"Typst cannot set the maths of a note: {error.message}; simplify it") from None
    assert isinstance(html, bytes)
    return re.findall(r"<section>(.*?)</section>", html.decode(), re.DOTALL)
