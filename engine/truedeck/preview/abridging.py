"""Leaves the slides that are not on screen out of an edited file, so that a first look need not compile them."""

import ast
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from truedeck.problems import Place


class _Definition(NamedTuple):
    """Lines are counted from 0."""

    decorator: range
    lines: range
    surroundings: range
    """With a line of the statement on either side. An edit in between could add to this one."""


class Abridger:
    """`sources` are the files of the last whole run, and `slides` the place of each slide in them."""

    def __init__(self, sources: Mapping[str, bytes], slides: Mapping[str, Place]) -> None:
        self._slides = slides
        files = {place.file for place in slides.values()} & sources.keys()
        self._files = {path: (sources[path], _definitions(sources[path], path)) for path in files}

    def abridged(self, wanted: Collection[str], path: str, source: bytes) -> bytes:
        """The other lines keep their numbers."""
        old, definitions = self._files.get(path, (source, ()))
        if old == source:
            return source  # It is compiled already.
        before, lines = old.splitlines(), source.splitlines()
        head = _same(before, lines)
        tail = len(before) - _same(before[head:][::-1], lines[head:][::-1])
        unwanted = {
            line - 1 for id, (file, line) in self._slides.items() if file == path and id not in wanted
        }
        growth = len(lines) - len(before)
        for each in definitions:
            is_before = each.surroundings.stop <= head
            if (is_before or each.surroundings.start >= tail) and not unwanted.isdisjoint(each.decorator):
                start = each.lines.start + (0 if is_before else growth)
                lines[start : start + len(each.lines)] = [b""] * len(each.lines)
        return b"\n".join(lines)


def _same(one: list[bytes], other: list[bytes]) -> int:
    differing = (at for at, (line, twin) in enumerate(zip(one, other, strict=False)) if line != twin)
    return next(differing, min(len(one), len(other)))


@lru_cache(maxsize=64)
def _definitions(source: bytes, path: str) -> tuple[_Definition, ...]:
    return tuple(_inert_functions(ast.parse(source, path), source.splitlines()))


def _inert_functions(module: ast.Module, lines: list[bytes]) -> Iterator[_Definition]:
    """Functions that nothing names, and whose definition makes no call but that of its one decorator."""
    named = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    ends = [0, *(each.end_lineno or 0 for each in module.body)]
    # What follows the last statement is never known to be unchanged.
    starts = [*(each.lineno for each in module.body[1:]), len(lines) + 1]
    for statement, previous_end, next_start in zip(module.body, ends, starts, strict=False):
        match statement:
            case ast.FunctionDef(name=name, decorator_list=[ast.Call() as call]) if name not in named:
                evaluated = [call.func, *call.args, *call.keywords, statement.args]
                if lines[call.lineno - 1].startswith(b"@") and all(map(_is_inert, evaluated)):
                    yield _Definition(
                        range(call.lineno - 1, call.end_lineno or 0),
                        range(call.lineno - 1, statement.end_lineno or 0),
                        range(previous_end - 1, next_start),
                    )


def _is_inert(node: ast.AST) -> bool:
    return not any(isinstance(each, ast.Call | ast.NamedExpr | ast.Starred) for each in ast.walk(node))
