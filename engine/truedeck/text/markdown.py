"""CommonMark with maths between dollars, as paragraphs of runs. Fields are left as they are."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from truedeck.problems import LectureError
from truedeck.text.runs import Paragraph, Prose, Run, literal

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LONGEST_TEXT = 20_000
# What is left of \alpha, \beta, \frac and \vec, or of \times and \rho in maths, in a string that is not raw.
_LOST_BACKSLASH = re.compile(r"[\a\x08\f\v][a-z]|\$[^$\n]*[^$\s] ?[\t\r][a-z][^$\n]*\$|\$[\t\r][a-z]")
_NO_MARKUP = re.compile(r"[^\W\d_][^\\`*_\[\]<>&$\n\r\x00]*(?<!\s)")


@lru_cache(maxsize=8192)
def parse(source: str) -> Prose:
    if len(source) > LONGEST_TEXT:
        raise LectureError(
            f"a text has {len(source):,} characters, over the limit of {LONGEST_TEXT:,}; split it"
        )
    refuse_lost_backslash(source)
    if _NO_MARKUP.fullmatch(source):
        return literal(source)
    return tuple(_paragraphs(_parser().parse(_dedent(source))))


def refuse_lost_backslash(source: str) -> None:
    if _LOST_BACKSLASH.search(source):
        raise LectureError(
            f'Python read a backslash of {source!r} as a control character; write the string as r"…"'
        )


def _dedent(source: str) -> str:
    """Without the indentation that a triple-quoted string takes from the code around it."""
    first, _, rest = source.partition("\n")
    if re.match(r"\s*([-*+]|\d+[.)]) ", first):
        return source
    return f"{first.lstrip()}\n{textwrap.dedent(rest)}"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    # Without link definitions, "[CLS]: a token" stays a sentence.
    parser = MarkdownIt("commonmark", {"html": False}).disable(["reference", "code", "hr", "blockquote"])
    return parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)


def _paragraphs(tokens: Sequence["Token"]) -> Iterator[Paragraph]:
    lists = 0
    form = Paragraph(())
    for token in tokens:
        if token.type.endswith("list_open") or token.type.endswith("list_close"):
            lists += token.nesting
        elif token.type == "list_item_open":
            form = Paragraph((), "item", lists - 1, int(token.info) if token.info else None)
        elif token.type == "heading_open":
            form = Paragraph((), "heading", int(token.tag[1]))
        elif token.type == "math_block":
            yield Paragraph((Run(token.content.strip(), math=True),), "equation")
        elif token.type == "fence":
            yield Paragraph((Run(token.content.rstrip("\n"), code=True),), "code")
        elif token.type == "inline":
            yield form._replace(runs=_joined(_runs(token.children or [])))
            form = Paragraph(())


def _joined(runs: Iterator[Run]) -> tuple[Run, ...]:
    """Neighbours in one style, such as the lines of a paragraph, as one run."""
    joined: list[Run] = []
    for style, group in groupby(runs, lambda run: run._replace(text="")):
        alike = list(group)
        joined += alike if style.math else [style._replace(text="".join(run.text for run in alike))]
    return tuple(joined)


def _runs(tokens: Sequence["Token"]) -> Iterator[Run]:
    styles = [Run("")]
    for token in tokens:
        style = styles[-1]
        if token.nesting < 0:
            styles.pop()
        elif token.type == "strong_open":
            styles.append(style._replace(bold=True))
        elif token.type == "em_open":
            styles.append(style._replace(italic=True))
        elif token.type == "link_open":
            target = str(token.attrs["href"])
            styles.append(
                style._replace(tone=target) if target.isidentifier() else style._replace(link=target)
            )
        elif token.type == "image":
            raise LectureError("text cannot hold an image; show it with s.figure(image(…))")
        elif token.type in ("softbreak", "hardbreak"):
            yield style._replace(text=" " if token.type == "softbreak" else "\n")
        elif token.content:
            yield style._replace(
                text=token.content, code=token.type == "code_inline", math=token.type == "math_inline"
            )
