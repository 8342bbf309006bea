"""A vocabulary too large to draw: a few of its entries, and all the others together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from truedeck import models
from truedeck.draw import (
    Label,
    Shape,
    arrow,
    bars,
    brace,
    column,
    grid,
    matrix,
    md,
    number,
    text,
    token,
)


@dataclass(frozen=True)
class LargeHead:
    """`columns` has the weights of each entry in `words`. Every other entry has the logit `elsewhere`."""

    embedding: models.Array
    words: Sequence[str]
    columns: models.Array
    size: int
    elsewhere: float

    @property
    def logits(self) -> models.Array:
        return self.columns @ self.embedding

    @property
    def omitted(self) -> int:
        return self.size - len(self.words)

    @property
    def best(self) -> int:
        return int(self.logits.argmax())

    @property
    def probabilities(self) -> models.Array:
        """Of each entry in `words`, then of all the others together."""
        every = models.softmax(np.append(self.logits, np.full(self.omitted, self.elsewhere)))
        return np.append(every[: len(self.words)], every[len(self.words) :].sum())


def _entry(head: LargeHead, index: int) -> Shape:
    best = index == head.best
    return token(
        head.words[index], tone="prediction" if best else "muted", style="strong" if best else "soft"
    )


def _side(source: str) -> Shape:
    return md(source, tone="muted", size="small")


def projection(head: LargeHead, gaps: Sequence[int]) -> Shape:
    """Every feature feeds every entry. An ellipsis stands before each entry in `gaps`."""
    entries: list[Label | None] = []
    logits: list[Label | None] = []
    for j, logit in enumerate(head.logits):
        if j in gaps:
            entries.append(text("⋯", tone="muted"))
            logits.append(text("⋯", tone="muted"))
        entries.append(_entry(head, j).named(f"entry {j}"))
        logits.append(number(logit, 1, bold=j == head.best, tone="prediction" if j == head.best else None))
    outputs = grid([entries, logits], gap="tight", equal=True)
    features = matrix(head.embedding, digits=0).named("features").caption(_side("updated $e$"), "left")
    wires = [
        arrow(
            f"features[0, {i}]",
            f"entry {j}",
            route="straight",
            leave="bottom",
            enter="top",
            head=False,
            tone="prediction" if j == head.best else "muted",
        )
        for j in sorted(range(len(head.words)), key=lambda j: j == head.best)
        for i in range(len(head.embedding))
    ]
    faint = len(wires) - len(head.embedding)
    outputs = outputs.pin(brace("", md("{n:,} logits: $z = e W$", n=head.size)))
    whole = column(features, outputs, gap="wide")
    return whole.pin(*(wire.dim() for wire in wires[:faint]), *wires[faint:])


def softmax_columns(head: LargeHead) -> Shape:
    """From logits to probabilities, with a last column for the entries that are left out."""
    count, powers = len(head.words), np.exp(head.logits)
    rest = head.omitted * np.exp(head.elsewhere)
    chances = [
        bars(
            [p],
            digits=3,
            tone="prediction" if j == head.best else "muted",
            limit=head.probabilities.max(),
            upright=True,
            chosen=0 if j == head.best else None,
        )
        for j, p in enumerate(head.probabilities)
    ]
    lines = [
        [
            None,
            *(_entry(head, j) for j in range(count)),
            token(md("{n:,} others", n=head.omitted), tone="muted", style="outline"),
        ],
        [_side("logit $z$"), *(number(z, 1) for z in head.logits), md("{z:.1f} each", z=head.elsewhere)],
        [_side("$exp(z)$"), *(number(x) for x in powers), md("{x:.2f} in all", x=rest)],
        [
            column(
                _side("probability:"),
                md("÷ {total:.2f}", total=powers.sum() + rest, tone="muted", size="small"),
                gap="none",
                align="right",
            ),
            *chances,
        ],
    ]
    return grid(lines, gap="normal", align=["right", *["center"] * (count + 1)], rules=[3])
