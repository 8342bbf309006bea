"""Maths as MathML, through Typst's HTML export."""

import re
from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from truedeck.text.runs import quoted
from truedeck.theme import Theme
from truedeck.typeset.compiler import new_compiler

Equation: TypeAlias = tuple[str, bool]
"""Typst maths, and whether it has a line of its own."""

# The export would drop these marks. The player's maths.css draws them.
_RULES = [
    f'#show math.{mark}: it => html.elem("mrow", attrs: (class: "{mark}"), it.body)'
    for mark in ("overline", "underline", "cancel")
]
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
    """An equation that the export cannot carry whole is shown as its source, never with a part missing."""
    if html := _exported(equations):
        return re.findall(r"<section>(.*?)</section>", html, re.DOTALL)
    if len(equations) == 1:
        return [f"<code>{escape(equations[0][0])}</code>"]
    half = len(equations) // 2
    return _converted(equations[:half]) + _converted(equations[half:])


def _exported(equations: list[Equation]) -> str | None:
    import typst

    dollars = (f"$ {text} $" if block else f"${text}$" for text, block in equations)
    source = "\n".join([*_RULES, *(f"#html.section(eval({quoted(each)}))" for each in dollars)])
    try:
        html, warnings = new_compiler(Theme(), False).compile_with_warnings(
            source.encode(errors="replace"), format="html"
        )
    except typst.TypstError:
        return None
    assert isinstance(html, bytes)
    return None if any("ignored" in warning.message for warning in warnings) else html.decode()
