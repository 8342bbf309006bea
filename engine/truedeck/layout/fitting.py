"""Finds the size at which a figure best fills its stage."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from truedeck.draw.shapes import Cells, Shape, Text, walk
from truedeck.layout.arrange import arrange
from truedeck.layout.blocks import Block
from truedeck.layout.cells import settings_of
from truedeck.layout.context import Context
from truedeck.layout.geometry import Rect
from truedeck.layout.scene import Measure, Setting
from truedeck.theme import DENSITIES, Density, Theme

_MOST_STRETCH = (2.6, 2.2)
_BREATH = 24
"""The height that stretching leaves free, so that a figure does not crowd the title and the takeaway."""


def settings_in(figures: Iterable[Shape]) -> Iterator[Setting]:
    """The texts that layout will ask about, so that they can be measured in one batch."""
    for figure in dict.fromkeys(figures):
        for shape in walk(figure):
            if isinstance(shape, Text):
                yield Setting(shape.content, shape.face)
            elif isinstance(shape, Cells):
                yield from settings_of(shape)


def context_for(theme: Theme, measure: Measure, width: float, density: Density = DENSITIES[5]) -> Context:
    return Context(theme, measure, density, width, arrange)


def shared_limit(figures: Iterable[Shape]) -> float:
    """The largest feature of the vectors that share a colour scale, rounded up to two figures."""
    largest = max(
        (
            abs(value)
            for figure in dict.fromkeys(figures)
            for shape in walk(figure)
            if isinstance(shape, Cells) and shape.style == "features" and shape.limit is None
            for row in shape.values
            for value in row
            if math.isfinite(value)
        ),
        default=0,
    )
    if largest < 1e-300:
        return 1.0
    step = 10.0 ** (math.floor(math.log10(largest)) - 1)
    return math.ceil(round(largest / step, 9)) * step


def fitted(variants: Sequence[Shape], stage: Rect, context: Context) -> list[Block]:
    """The variants at the roomiest density that fits, with their gaps stretched. Else at the tightest."""
    limit = shared_limit(variants)

    def attempt(density: Density, stretch: tuple[float, float] = (1, 1)) -> tuple[list[Block], Context]:
        fresh = replace(
            context, density=density, stretch=stretch, shared_limit=limit, stretched=False, done={}
        )
        return fresh.arrange(variants), fresh

    def fits(blocks: Sequence[Block]) -> bool:
        return blocks[0].bounds.width <= stage.width + 0.5 and blocks[0].bounds.height <= stage.height + 0.5

    low, high, best = 0, len(DENSITIES) - 1, None
    while low <= high:
        middle = (low + high) // 2
        tried = attempt(DENSITIES[middle])
        if fits(tried[0]):
            best, high = tried, middle - 1
        else:
            low = middle + 1
    blocks, used = best or tried
    if best is None or not used.stretched:
        return blocks

    widest, _ = attempt(used.density, _MOST_STRETCH)
    room = (stage.width, stage.height - _BREATH)
    if all(size <= most for size, most in zip(_size(widest), room, strict=True)):
        return widest
    # Size grows with stretch in straight pieces, so two secant steps come close.
    stretch = (1.0, 1.0)
    for _step in range(2):
        start, end = _size(blocks), _size(widest)
        across, down = (
            most
            if end[axis] <= room[axis] + 0.5
            else stretch[axis]
            + (most - stretch[axis]) * max(0, room[axis] - start[axis]) / (end[axis] - start[axis] or 1)
            for axis, most in enumerate(_MOST_STRETCH)
        )
        if abs(across - stretch[0]) + abs(down - stretch[1]) < 0.03:
            break
        stretched, _ = attempt(used.density, (across, down))
        if not fits(stretched):
            break
        blocks, stretch = stretched, (across, down)
    return blocks


def _size(blocks: Sequence[Block]) -> tuple[float, float]:
    return blocks[0].bounds.width, blocks[0].bounds.height
