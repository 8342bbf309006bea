"""A causal language model at work: one position, its mask, its MLP, and the growing prefix."""

from collections.abc import Iterable, Sequence

import numpy as np

from truedeck import models
from truedeck.draw import (
    Pin,
    Shape,
    arrow,
    attach,
    bars,
    box,
    column,
    flow,
    grid,
    mask,
    math,
    matrix,
    md,
    neurons,
    number,
    outline,
    overlay,
    pad,
    plus,
    residual,
    ribbon,
    text,
    token,
    vector,
    via,
    weighted_tokens,
)

from .pictograms import centred

TONE = "decoder"


def _likeliest(head: models.Prediction) -> Shape:
    return bars(head.probabilities[-1], head.labels, top=3, tone="prediction", limit=1, short=True)


def last_position(step: models.LanguageModelTrace) -> Shape:
    """The last position's message, update and residual, and the word that they lead to."""
    words, attention = step.decoder.tokens, step.decoder.block.self_attention
    i, weights = len(words), attention.head.weights[-1]
    supplied = weighted_tokens(words, weights, tone=TONE, current=i - 1).anchored("[0, 1]")
    word = token(step.prediction.chosen[-1], tone="prediction", style="strong")
    lines: list[Sequence[Shape | None]] = [
        [
            supplied.caption(md("words 1 to {i}: supplied", i=i), "top").named("words"),
            None,
            None,
            word.caption(md("word {j}: predicted", j=i + 1), "top").named("next"),
        ],
        [
            vector(attention.messages[-1])
            .caption(math("m_{i}", i=i, size="label"), "left", tone=TONE)
            .named("message"),
            vector(attention.update[-1])
            .caption(math("Delta e_{i}", i=i, size="label"), "top", tone=TONE)
            .named("update"),
            None,
            column(_likeliest(step.prediction)).named("chart"),
        ],
        [
            vector(attention.input[-1])
            .caption(md("$e_{i}$ at “{word}”", i=i, word=words[-1]))
            .named("before"),
            plus().named("add"),
            vector(attention.output[-1]).caption(math("e'_{i} = e_{i} + Delta e_{i}", i=i)).named("after"),
            vector(step.decoder.output[-1]).caption(md("updated $e_{i}$", i=i)).named("final"),
        ],
    ]
    return grid(lines, gap="wide").pin(
        *(ribbon(f"words[1, {j}]", "message", weight, tone=TONE) for j, weight in enumerate(weights)),
        arrow("before", "message", math("q_{i}", i=i), tone=TONE, dashed=True),
        arrow("message", "update", math("W_O"), tone=TONE),
        arrow("update", "add", tone=TONE),
        arrow("before", "add", "residual"),
        arrow("add", "after"),
        arrow("after", "final", "+ MLP"),
        arrow("final", "chart", "head", tone="prediction"),
        arrow("chart", "next", tone="prediction"),
    )


def masked_softmax(words: Sequence[str], attention: models.AttentionTrace) -> Shape:
    """Permission beside weight, with the masked scores between them. The last row is drawn again as paths."""
    head, count = attention.head, len(words)
    reader = token(words[-1], tone=TONE, style="strong")

    def read_by_last(table: Shape, paths: Iterable[Pin], note: str) -> Shape:
        below = attach(reader.caption(note).named("reader"), "[-1]", gap="wide")
        return table.pin(outline("[-1]"), below, *paths)

    lines = (
        arrow(
            f"[-1, {j}]",
            "reader",
            route="curve",
            leave="bottom",
            enter="top",
            tone=TONE,
            dashed=True,
            head=False,
        )
        for j in range(count)
    )
    shares = (
        ribbon(f"[-1, {j}]", "reader", weight, tone=TONE, leave="bottom", enter="top")
        for j, weight in enumerate(head.weights[-1])
    )
    permitted = mask(attention.allowed, rows=words, columns=words, tone=TONE)
    scores = matrix(
        np.where(attention.allowed, head.scores, -np.inf), columns=words, shade=False, tone="muted"
    )
    weights = matrix(head.weights, columns=words, tone=TONE)
    return flow(
        read_by_last(permitted, lines, "may read").heading("Permission", tone=TONE),
        scores.caption(md("$q_i dot k_j slash sqrt(d)$, or $-oo$")).heading("Scores", tone=TONE),
        via("softmax"),
        read_by_last(weights, shares, "does read").heading("Weights", tone=TONE),
    )


def _kept_free(shape: Shape, there: bool) -> Shape:
    """The shape, or a dashed slot of its size."""
    return overlay(
        box(shape.shown(False), style="ghost", padding="none").shown(not there), shape.shown(there)
    )


def growing_prefix(run: models.Generation[models.LanguageModelTrace], t: int, last: int) -> Shape:
    """Step `t` of generation, in columns that have room for step `last`, so that nothing moves."""
    step, longest = run.steps[t - 1], run.steps[last - 1].decoder
    weights = step.decoder.block.self_attention.head.weights[-1]
    words = (*longest.tokens, run.tokens[last - 1])
    inputs, outputs = (
        [*rows, *full[t:]]
        for rows, full in ((step.decoder.input, longest.input), (step.decoder.output, longest.output))
    )

    def word(i: int) -> Shape:
        if i > t:
            return token(text(words[i]).shown(False), tone="muted", style="ghost")
        return token(
            words[i], tone="prediction" if i == t else TONE, style="strong" if i >= t - 1 else "soft"
        )

    def side(source: str) -> Shape:
        return md(source, tone="muted", size="small")

    columns = range(last)
    lines = [
        [side("token"), *(word(i).named(f"word {i}") for i in range(last + 1))],
        [side("input $e_i$"), *(_kept_free(vector(inputs[i]), i < t).named(f"in {i}") for i in columns)],
        [
            side("weight"),
            *(number(weights[min(i, t - 1)]).shown(i < t).named(f"weight {i}") for i in columns),
        ],
        [pad(text("causal block", tone=TONE, size="small"), "none", "snug")],
        [side("updated $e_i$"), *(_kept_free(vector(outputs[i]), i < t).named(f"out {i}") for i in columns)],
    ]
    body = grid(lines, gap=("snug", "normal"), align=["right", *centred(last + 1)], equal=True)
    chart = column(_likeliest(step.prediction)).named("chart")
    return grid([[body, chart]], gap="normal").pin(
        *(arrow(f"word {i}", f"in {i}").shown(i < t) for i in columns),
        *(
            ribbon(
                f"weight {i}", f"out {t - 1}", weights[min(i, t - 1)], tone=TONE, leave="bottom", enter="top"
            ).shown(i < t)
            for i in columns
        ),
        outline(f"out {t - 1}"),
        arrow(f"out {t - 1}", "chart", "vocabulary head", leave="bottom", enter="bottom", tone="prediction"),
        arrow("chart", f"word {t}", "append the likeliest", leave="top", enter="top", tone="prediction"),
    )


def mlp_neurons(mlp: models.MLPTrace, word: str) -> Shape:
    """The last position's pass through a block's MLP, with the residual around it."""
    i, sizes = len(mlp.input), (mlp.input.shape[1], mlp.hidden.shape[1])
    network = neurons(
        mlp.input[-1],
        mlp.hidden[-1],
        mlp.update[-1],
        weights=[mlp.W_1, mlp.W_2],
        labels=[md("{d} in", d=sizes[0]), md("{h} hidden, ReLU", h=sizes[1]), md("{d} out", d=sizes[0])],
    )
    return flow(
        vector(mlp.input[-1]).caption(md("$e'_{i}$ at “{word}”", i=i, word=word)),
        residual(network, label="residual"),
        vector(mlp.output[-1]).caption(md("updated $e_{i}$", i=i)),
    )
