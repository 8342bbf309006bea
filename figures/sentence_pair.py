"""A sentence and its translation: their word orders, the two markers, and the models between them."""

from collections.abc import Mapping, Sequence

from truedeck.draw import (
    Label,
    Shape,
    arrow,
    attach,
    box,
    brace,
    column,
    decoder_portrait,
    dot,
    encoder_decoder_portrait,
    encoder_portrait,
    grid,
    math,
    md,
    row,
    text,
    token,
    tokens,
    via,
)


def word_order(source: Sequence[str], target: Sequence[str], origins: Mapping[int, int]) -> Shape:
    """A curve to each target position from the source position that `origins` gives for it."""
    lines = grid(
        [
            [text("source", tone="encoder", bold=True), *tokens(source).children],
            [text("x").shown(False)],
            [text("target", tone="decoder", bold=True), *tokens(target, tone="decoder").children],
        ],
        gap=("normal", "wide"),
        equal=True,
    )
    curves = [
        arrow(f"[0, {j + 1}]", f"[2, {i + 1}]", route="curve", leave="bottom", enter="top")
        for i, j in origins.items()
    ]
    unmatched = [
        attach(text("no partner", tone="muted", size="small"), f"[0, {j + 1}]", "top")
        for j in range(len(source))
        if j not in origins.values()
    ]
    shared = [i for i, j in origins.items() if list(origins.values()).count(j) > 1]
    return lines.pin(
        *curves, *unmatched, brace(f"[2, {min(shared) + 1}:{max(shared) + 2}]", "two words for one")
    )


def markers(words: Sequence[str], ids: Sequence[int]) -> Shape:
    """A target between its start and stop tokens. Every token has an ID; all but the last are looked up."""
    start, *middle, end = words
    strip = [
        token(start, tone="decoder", style="strong"),
        *(token(word, tone="decoder") for word in middle),
        token(end, tone="prediction", style="strong"),
    ]
    features = row(*(dot(tone="decoder") for _ in range(4)), gap="hair")
    rows = [box(features, tone="decoder") for _ in words[:-1]]
    lines = grid(
        [
            [text("token", tone="muted", size="small"), *strip],
            [text("ID", tone="muted", size="small"), *(text(str(each), size="large") for each in ids)],
            [
                text("table row", tone="muted", size="small"),
                *rows,
                text("stop", tone="prediction", bold=True),
            ],
        ],
        gap=("tight", "wide"),
        equal=True,
    )
    places = range(1, len(words) + 1)
    return lines.pin(
        *(arrow(f"[{line}, {j}]", f"[{line + 1}, {j}]") for line in (0, 1) for j in places),
        brace("[0, 1]", "supplied", "top", tone="decoder"),
        brace("[0, 2:-1]", "the translation: each word is predicted, then appended", "top"),
        brace("[0, -1]", "predicted", "top", tone="prediction"),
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
    """A path from every source word to every target word."""
    whole = column(
        tokens(source).named("source"),
        token("x").shown(False),
        tokens(target, tone="decoder").named("target"),
        gap="wide",
    )
    return whole.pin(
        *(
            arrow(f"source[{j}]", f"target[{i}]", tone="cross", head=False)
            for j in range(len(source))
            for i in range(len(target))
        )
    )


def pooled_portrait(source: Sequence[str], prefix: Sequence[str], prediction: Label) -> Shape:
    """The encoder's and the decoder's portraits, with one pooled vector between them."""
    states = [math("e_{j}", j=j + 1) for j in range(len(source))]
    context = token(math("c"), tone="cross", style="strong").named("context")
    both = row(
        encoder_portrait(source, states).named("encoder"),
        context,
        via(tone="cross"),
        decoder_portrait(prefix, prediction),
    )
    return both.pin(
        arrow(
            "encoder[0, -1]",
            "context",
            "pool all",
            leave="right",
            enter="top",
            tone="cross",
            label_side="top",
        )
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
    portrait = encoder_decoder_portrait(source, prefix, prediction, md("all of $E$"))
    return column(row(portrait), row(*operations, equal=True))
