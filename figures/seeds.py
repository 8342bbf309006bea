"""A score that was measured on several seeds, drawn so that its spread shows."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from truedeck.draw import (
    Label,
    Shape,
    axis,
    bars,
    md,
    row,
    scatter,
)


def bar(value: float, limit: float, *, tone: str, digits: int = 2, short: bool = False) -> Shape:
    """One bar, for a cell of a grid."""
    drawn = bars([value], limit=limit, tone=tone, digits=digits, chosen=None, short=short)
    return drawn.described(f"A bar of {value:.{digits}f}")


def pillar(value: float, limit: float, *, tone: str, digits: int = 2) -> Shape:
    """One upright bar, for a cell of a grid."""
    drawn = bars([value], limit=limit, tone=tone, digits=digits, chosen=None, short=True, upright=True)
    return drawn.described(f"A bar of {value:.{digits}f}")


def seed_range(scores: ArrayLike) -> Shape:
    values = np.asarray(scores)
    alike = f"{values.min():.2f}" == f"{values.max():.2f}"
    source = "on every seed" if alike else "seeds: {low:.2f} to {high:.2f}"
    return md(source, low=values.min(), high=values.max(), tone="muted", size="small")


def mean_bar(name: str, scores: ArrayLike, *, tone: str) -> Shape:
    """The mean of a share, over its range."""
    return row(name, bar(np.asarray(scores).mean(), 1, tone=tone, short=True), gap="snug").caption(
        seed_range(scores)
    )


def seed_dots(
    names: Sequence[str],
    scores: Mapping[str, Sequence[ArrayLike]],
    label: str,
    legend: Mapping[str, Label] | None = None,
    marks: Mapping[str, float] | None = None,
) -> Shape:
    """Shares from 0 to 1, with a dot for each seed. `scores` gives, for each tone, the seeds of each model.

    With two tones, an arrow leads from each seed's first score to its second.
    """
    points: list[tuple[float, float]] = []
    tones: list[str] = []
    for tone, models in scores.items():
        for at, seeds in enumerate(map(np.asarray, models)):
            # Side by side, so that seeds with equal scores do not hide each other.
            points += zip(at + np.linspace(-0.2, 0.2, len(seeds)), seeds, strict=True)
            tones += [tone] * len(seeds)
    each = len(points) // len(scores)
    changes = [(at, at + each) for at in range(len(points) - each)]
    across = axis(ticks=dict(enumerate(names)), limits=(-0.5, len(names) - 0.5))
    return scatter(
        points,
        tones=tones,
        arrows=changes,
        legend=legend,
        x=across,
        y=axis(label, percent=True, limits=(0, 1), marks=marks),
    )
