"""Three routes from the source's states to the decoder: their mean, all of them, and a chosen mixture."""

from collections.abc import Sequence

import numpy as np

from figures.conditioning import note
from figures.held_source import stage
from truedeck import models
from truedeck.draw import (
    Pin,
    Shape,
    arrow,
    attach,
    box,
    column,
    legend,
    math,
    md,
    number,
    pad,
    row,
    swap,
    vector,
)


def _scaled(states: models.Array, weights: models.Array, limit: float | None = None) -> list[Shape]:
    return [vector(weight * state, limit=limit) for weight, state in zip(weights, states, strict=True)]


def _way_in(label: str, part: str) -> list[Pin]:
    """From the mixture to a part of the decoder."""
    return [
        attach(
            pad(note(label, "cross"), "tight", "none").named("way in"),
            "decoder",
            "top",
            gap="normal",
            level="result",
        ),
        arrow("result", "way in", tone="cross", head=False),
        arrow("way in", part, leave="left", enter="top", tone="cross"),
    ]


def _rows_on(count: int) -> list[Pin]:
    """Carries each state on to its row of the table."""
    return [arrow(f"state {j}", f"table[{j + 1}, 0]", tone="line", head=False) for j in range(count)]


def pooled_source(step: models.FixedContextTrace) -> Shape:
    """States, their mean, and the decoder that receives it. The slide's steps are states, pool, decoder."""
    states, words = step.encoder.output, step.decoder.tokens
    count, limit = len(states), float(np.ceil(np.abs(states).max()))
    shares = np.full(count, 1 / count)
    table = stage.beside(
        [note("weight", "cross"), note("weight × state")],
        [pad(md("× 1/{n}", n=count), "tight", "none")] * count,
        _scaled(states, shares, limit),
        gap="normal",
    )
    context = vector(step.c, limit=limit).caption(math('c = "mean"(E)', tone="cross"), "top")
    mean = stage.mixed(table, shares, context)
    target = stage.decoder(
        stage.prefix(words, len(words)),
        stage.sublayers(cross=False),
        stage.next_token(step).reveal("decoder"),
    )
    work = swap(stage.as_numbers(states), pool=mean)
    return stage.stage(
        "pooled",
        stage.source(step.encoder, limit),
        work,
        target.dim("states", "pool"),
        *_rows_on(count),
        *(pin.reveal("decoder") for pin in _way_in("the only link to the source", "embed")),
        attach(legend(limit, title="feature value"), "source", gap="tight", align="right"),
    )


def kept_source(step: models.TranslatorTrace) -> Shape:
    """No pooling: each state has a path of its own into the decoder."""
    words, count = step.decoder.tokens, len(step.encoder.tokens)
    target = stage.decoder(
        stage.prefix(words, len(words)), stage.sublayers(cross=True), stage.next_token(step)
    )
    taps = row(*(pad(row(), "tight", "none").named(f"tap {j}") for j in reversed(range(count))), gap="tight")
    gone = column(
        box(math('c = "mean"(E)', tone="muted"), style="ghost").caption("no longer made"),
        md("**{n} states, {n} paths**", n=count, tone="cross"),
    )
    paths = [arrow(f"state {j}", f"tap {j}", leave="right", enter="top", tone="cross") for j in range(count)]
    return stage.stage(
        "kept",
        stage.source(step.encoder),
        row(),
        target,
        attach(taps, "cross-attention", "top", gap="none"),
        *paths,
        attach(gone, "decoder", "right", gap="none", level="source"),
    )


def lookup_by_hand(step: models.TranslatorTrace, scores: models.Array, later: Sequence[str]) -> Shape:
    """Given scores, their softmax, and the mixture that it makes. `later` is a longer prefix, for its slots."""
    weights = models.softmax(scores)
    table = stage.beside(
        [note("score"), note("softmax weight", "cross"), note("weight × state")],
        [pad(number(score, tone="muted"), "snug", "none") for score in scores],
        [number(weight, bold=weight == weights.max()) for weight in weights],
        _scaled(step.encoder.output, weights),
        gap="normal",
    )
    mixture = vector(weights @ step.encoder.output).caption("their sum", "top", tone="cross")
    target = stage.decoder(
        stage.prefix(later, len(step.decoder.tokens)),
        stage.sublayers(cross=True),
        stage.next_token(step, measured=False),
    )
    return stage.stage(
        "by hand",
        stage.source(step.encoder),
        stage.mixed(table, weights, mixture),
        target,
        *_rows_on(len(weights)),
        *_way_in("one per prediction", "cross-attention"),
    )
