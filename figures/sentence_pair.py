"""A sentence and its translation: their word orders, the two markers, and the models between them."""

from collections.abc import Mapping, Sequence

import numpy as np

from truedeck.draw import (
    Label,
    Shape,
    arrow,
    attach,
    box,
    brace,
    column,
    decoder_portrait,
    encoder_decoder_portrait,
    encoder_portrait,
    grid,
    mask,
    math,
    md,
    outline,
    row,
    text,
    token,
    tokens,
    via,
)


def word_order(source: Sequence[str], target: Sequence[str], origins: Mapping[int, int]) -> Shape:
    """An arrow to each target position from its source position in `origins`. The last word's stands out."""
    lines = grid(
        [
            [
                text("source", tone="encoder", bold=True),
                row(*tokens(source).children, gap="wide").named("from"),
            ],
            [text("x").shown(False)],
            [
                text("target", tone="decoder", bold=True),
                row(*tokens(target, tone="decoder").children, gap="wide").named("to"),
            ],
        ],
        gap=("snug", "wide"),
        align="left",
    )
    moves = [
        arrow(f"from[{j}]", f"to[{i}]", route="straight", leave="bottom", enter="top")
        for i, j in origins.items()
    ]
    last = list(origins.values()).index(len(source) - 1)
    moves[last] = moves[last].highlight()
    unmatched = [
        attach(text("no partner", tone="muted", size="small"), f"from[{j}]", "top")
        for j in range(len(source))
        if j not in origins.values()
    ]
    shared = [i for i, j in origins.items() if list(origins.values()).count(j) > 1]
    return lines.pin(
        *moves,
        *unmatched,
        attach(text("comes last", tone="prediction", size="small"), "from[-1]", "top"),
        attach(text("needed early", tone="prediction", size="small"), f"to[{last}]"),
        brace(f"to[{min(shared)}:{max(shared) + 1}]", "two words for one"),
    )


def markers(words: Sequence[str], ids: Sequence[int]) -> Shape:
    """A target between its start and stop tokens. Every token has an ID; all but the last are looked up."""
    tones = ["decoder", *["muted"] * (len(words) - 2), "prediction"]
    columns = [
        [
            token(word, tone=tone, style="soft" if tone == "muted" else "strong"),
            md("ID {id}", id=each, tone=tone),
            token(md("row {id}", id=each), tone=tone, style="outline" if tone == "muted" else "solid"),
        ]
        for word, each, tone in zip(words, ids, tones, strict=True)
    ]
    columns[-1][-1] = token("stop", tone="prediction", style="solid")
    return grid(zip(*columns, strict=True), gap=("snug", "normal"), equal=True).pin(
        *(arrow(f"[{i}, {j}]", f"[{i + 1}, {j}]", tone=tone) for i in (0, 1) for j, tone in enumerate(tones)),
        brace("[0, 0]", "supplied", "top", tone="decoder"),
        brace("[0, 1:-1]", "the translation: each word is predicted, then appended", "top"),
        brace("[0, -1]", "predicted", "top", tone="prediction"),
        brace("[2, :-1]", "the decoder's inputs: rows of one embedding table"),
    )


def through_one_vector(source: Sequence[str], target: Sequence[str]) -> Shape:
    """Many words in, one vector between, many words out."""
    context = token(math("c", size="large"), tone="cross", style="strong").named("context")
    whole = column(
        tokens(source).named("source"), context, tokens(target, tone="decoder").named("target"), gap="wide"
    )
    return whole.pin(
        *(
            arrow(f"source[{j}]", "context", route="curve", tone="encoder", head=False)
            for j in range(len(source))
        ),
        *(arrow("context", f"target[{i}]", route="curve", tone="decoder") for i in range(len(target))),
    )


def through_every_state(source: Sequence[str], target: Sequence[str]) -> Shape:
    """A message for each target word, each made from the whole source."""
    messages = [token(math("c_{t}", t=t + 1), tone="cross", style="strong") for t in range(len(target))]
    lines = [tokens(source).children, [None], messages, tokens(target, tone="decoder").children]
    return grid(lines, equal=True).pin(
        *(
            arrow(
                f"[0, {j}]",
                f"[2, {t}]",
                route="straight",
                leave="bottom",
                enter="top",
                tone="line",
                head=False,
            )
            for j in range(len(source))
            for t in range(len(target))
        ),
        *(arrow(f"[2, {t}]", f"[3, {t}]", tone="decoder") for t in range(len(target))),
    )


def pooled_portrait(source: Sequence[str], prefix: Sequence[str], prediction: Label) -> Shape:
    """The encoder's and the decoder's portraits, with one pooled vector between them."""
    states = [math("e_{j}", j=j + 1) for j in range(len(source))]
    both = row(
        encoder_portrait(source, states).named("encoder"),
        token(math("c"), tone="cross", style="strong").named("context"),
        via(tone="cross"),
        decoder_portrait(prefix, prediction),
    )
    return both.pin(
        outline("encoder[0]", tone="cross"),
        arrow("encoder[0]", "context", "pool", leave="right", enter="top", tone="cross", label_side="top"),
        brace("", "trained together, on the next target token"),
    )


def attending_portrait(source: Sequence[str], prefix: Sequence[str], prediction: Label) -> Shape:
    """The family's portrait, over the inputs of its three attention operations."""
    operations = [
        box(text(name, bold=True), md(inputs, size="small"), tone=tone, padding="tight")
        for name, inputs, tone in (
            ("Encoder self-attention", "$Q$, $K$, $V$: source", "encoder"),
            ("Cross-attention", "$Q$: target; $K$, $V$: source", "cross"),
            ("Causal self-attention", "$Q$, $K$, $V$: target", "decoder"),
        )
    ]
    reach = mask(np.ones((len(prefix), len(source))), tone="cross", small=True).caption(
        md("all of $E$"), "top", tone="cross"
    )
    portrait = encoder_decoder_portrait(source, prefix, prediction, reach)
    return column(row(portrait), row(*operations, equal=True))
