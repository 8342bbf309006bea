"""How one fixed context enters a decoder, and what the decoder then does with it."""

from collections.abc import Sequence

import numpy as np

from truedeck import models
from truedeck.draw import (
    Shape,
    arrow,
    attach,
    bars,
    box,
    brace,
    column,
    flow,
    grid,
    mask,
    math,
    matrix,
    md,
    number,
    outline,
    plus,
    residual,
    ribbon,
    row,
    text,
    token,
    tokens,
    vector,
    via,
)


def _note(source: str, tone: str = "muted") -> Shape:
    return md(source, tone=tone, size="small")


def _prefix(words: Sequence[str]) -> list[Shape]:
    return list(tokens(words, tone="decoder", current=len(words) - 1).children)


def same_context(steps: Sequence[models.FixedContextTrace]) -> Shape:
    """A row for each prediction: the same c, a longer prefix, another state."""
    longest = steps[-1].decoder.tokens
    headings = [_note("context $c$", "cross"), None, _note("target prefix $y_(<t)$", "decoder"), None]
    lines = [
        [*headings, _note("last updated embedding", "decoder"), _note("$p(y_t | y_(<t), c)$", "prediction")]
    ]
    pins = [brace("[1:, 0]", "the same", tone="cross"), brace("[1:, 4]", "different", tone="decoder")]
    for t, step in enumerate(steps, 1):
        chances = step.prediction.probabilities[-1]
        lines.append(
            [
                vector(step.c),
                text("and", tone="muted", size="small"),
                tokens(longest, tone="decoder", current=t - 1, known=t),
                box("Decoder", tone="decoder"),
                vector(step.decoder.output[-1]),
                bars(chances, step.prediction.labels, top=1, tone="prediction", limit=1, short=True),
            ]
        )
        pins += [arrow(f"[{t}, {j}]", f"[{t}, {j + 1}]", tone="decoder") for j in (2, 3, 4)]
    return grid(lines).pin(*pins, brace("[1:, 2]", "one token longer each time", tone="decoder"))


def added_context(step: models.FixedContextTrace) -> Shape:
    """u = c W_P, and the same u under each target embedding."""
    decoder, count = step.decoder, len(step.decoder.tokens)
    projection = column(
        vector(step.c).caption(_note("$c$: $d_c$ features", "cross"), "top"),
        "×",
        vector(step.projection, small=True).caption(_note("$W_P$: $d_c times d$", "cross")),
        gap="tight",
    ).anchored("[2]")
    sums = grid(
        [
            [None, *_prefix(decoder.tokens)],
            [math("e_i", tone="decoder"), *map(vector, decoder.embeddings)],
            [None, *["+"] * count],
            [math("u = c W_P", tone="cross").named("u"), *(vector(step.u) for _ in decoder.tokens)],
            [None, *["="] * count],
            [math("e_i + u"), *map(vector, decoder.conditioned)],
        ],
        gap=("normal", "snug"),
    )
    marked = sums.pin(outline("[3, 1:]", tone="cross"), brace("[5, 1:]", "as many positions as before"))
    return flow(projection, marked.anchored("u"), tone="cross")


def added_position(step: models.FixedContextTrace, feature: int) -> Shape:
    """The last position's three terms and their sum, in numbers, with one column marked."""
    decoder, i = step.decoder, len(step.decoder.tokens)
    terms = np.array([decoder.embeddings[-1], step.u, decoder.positions[-1], decoder.input[-1]])
    names = [
        md("$e_{i}$ for {word}", i=i, word=decoder.tokens[-1], tone="decoder"),
        math("+ u", tone="cross"),
        math("+ p_{i}", i=i),
        md("**= input**"),
    ]
    table = matrix(terms, rows=names, columns=range(1, terms.shape[1] + 1), bold=[(3, feature)])
    sources = ("which word", "which source", "which place", "all three")
    return table.pin(
        outline(f"[:, {feature}]"),
        *(attach(_note(source), f"[{line}]", "right", gap="snug") for line, source in enumerate(sources)),
        brace("[3]", md("$d = {d}$ coordinates, each added by itself", d=terms.shape[1])),
    )


def target_to_target(step: models.FixedContextTrace) -> Shape:
    """Which prefix position reads which, beside a word that has not been supplied."""
    words, future = step.decoder.tokens, step.prediction.chosen[-1]
    attention, count = step.decoder.block.self_attention, len(step.decoder.tokens)
    weights = attention.head.weights
    absent = token(future, tone="muted", style="ghost").caption("not an input", "top")
    lines = grid(
        [
            [_note("keys, values", "decoder"), *(token(word, tone="decoder") for word in words), absent],
            [text("x").shown(False)],
            [_note("queries", "decoder"), *_prefix(words)],
        ],
        gap=("snug", "wide"),
        equal=True,
    )
    reads = [
        ribbon(f"[0, {j + 1}]", f"[2, {i + 1}]", weights[i, j], tone="decoder")
        for i, j in zip(*np.nonzero(attention.allowed), strict=True)
    ]
    table = matrix(weights, rows=words, columns=words, tone="decoder").pin(outline(f"[{count - 1}]"))
    return row(lines.pin(*reads), table.caption("weights: a row for each query"), gap="wide")


def target_query(step: models.FixedContextTrace) -> Shape:
    """The last position's query, from the target's keys and values to the block's output."""
    block, words = step.decoder.block, step.decoder.tokens
    own, i = block.self_attention, len(words)
    head, best = own.head, int(own.head.weights[-1].argmax())
    lines: list[list[Shape | None]] = [[None, *map(_note, ("target key", "score", "weight", "target value"))]]
    for j, word in enumerate(_prefix(words)):
        score, weight = number(head.scores[-1, j], tone="muted"), number(head.weights[-1, j], bold=j == best)
        lines.append([word, vector(head.k[j]), score, weight, vector(head.v[j])])
    table = grid(lines, gap=("normal", "tight"), equal=True).named("table")
    query = vector(head.q[-1]).caption(math("q_{i}", i=i, tone="decoder"), "top").named("query")
    message = vector(own.messages[-1]).caption(math("m_{i}", i=i, tone="decoder"), "top").named("message")
    update = vector(own.update[-1]).named("update")
    stream = flow(
        vector(own.input[-1]).caption(md("current $e_{i}$", i=i)).named("current"),
        via(md("keep $e_{i}$", i=i)),
        plus().named("plus"),
        vector(own.output[-1]).caption(math("e'_{i} = e_{i} + Delta e_{i}", i=i)),
        residual(box("MLP", tone="decoder", padding="tight")),
        vector(block.mlp.output[-1]).caption(md("updated $e_{i}$", i=i)),
    )
    top = row(query, via("match", tone="decoder", dashed=True), table.anchored("[2, 0]"), message, gap="wide")
    return column(top, text("x").shown(False), stream, align="left").pin(
        attach(update, "plus", "top", gap="normal"),
        *(
            ribbon(f"table[{j + 1}, 4]", "message", weight, tone="decoder", leave="right", enter="left")
            for j, weight in enumerate(head.weights[-1])
        ),
        arrow("current", "query", math("W_Q"), tone="decoder"),
        arrow(
            "message",
            "update",
            math("Delta e_{i} = m_{i} W_O", i=i),
            leave="bottom",
            enter="right",
            tone="decoder",
            label_side="top",
        ),
        arrow("update", "plus", tone="decoder"),
    )


def decoder_path(step: models.FixedContextTrace) -> Shape:
    """Prepared embeddings, the causal block, the last row, logits and probabilities."""
    decoder, prediction, i = step.decoder, step.prediction, len(step.decoder.tokens)
    allowed = mask(decoder.block.self_attention.allowed, tone="decoder", small=True)
    through = flow(
        vector(decoder.input, rows=decoder.tokens).caption(_note("prepared: $e_i + u + p_i$"), "top"),
        box(row(allowed, md("**Causal block**\\\nself-attention, MLP"), gap="snug"), tone="decoder"),
        vector(decoder.output).pin(outline("[-1]")).caption("updated embeddings", "top").named("updated"),
        tone="decoder",
    )
    order = np.argsort(-prediction.logits[-1])[:3]
    logits = bars(
        prediction.logits[-1, order], [prediction.labels[k] for k in order], tone="muted", short=True
    )
    chances = bars(
        prediction.probabilities[-1], prediction.labels, top=3, tone="prediction", limit=1, short=True
    )
    read = flow(
        vector(decoder.output[-1])
        .caption(md("$e_{i}$ at {word}", i=i, word=decoder.tokens[-1]))
        .named("last"),
        via("head"),
        logits.caption(md("top 3 of {size} logits", size=len(prediction.labels))),
        via("softmax"),
        chances,
    )
    return column(through, read, gap="wide").pin(
        arrow("updated[-1]", "last", leave="bottom", enter="top", tone="prediction")
    )


def concatenated_context(step: models.FixedContextTrace) -> Shape:
    """[e ∥ c] W_F, with the halves of both factors marked, and then the positions."""
    decoder, width = step.decoder, step.decoder.embeddings.shape[1]

    def size(array: models.Array) -> Shape:
        return md("{rows} × {columns}", rows=array.shape[0], columns=array.shape[1])

    joined = vector(step.joined, rows=decoder.tokens).pin(
        brace(f"[0, :{width}]", math("e_t"), "top", tone="decoder"),
        brace(f"[0, {width}:]", md("$c$, repeated"), "top", tone="cross"),
        outline(f"[:, {width}:]", tone="cross"),
    )
    fusion = vector(step.projection).pin(
        brace(f"[:{width}]", md("meets $e_t$"), "right", tone="decoder"),
        brace(f"[{width}:]", md("meets $c$"), "right", tone="cross"),
        outline(f"[{width}:]", tone="cross"),
    )
    fused = vector(decoder.conditioned).caption(size(decoder.conditioned), "top")
    places = vector(decoder.positions).caption(md("positions $p_t$"))
    return row(
        joined.caption(size(step.joined)),
        "×",
        fusion.caption(math("W_F", tone="ink", size="label"), "top").caption(size(step.projection)),
        "=",
        column(fused, "+", places, gap="tight").anchored("[0]"),
        gap="snug",
    )


def prepended_context(step: models.FixedContextTrace) -> Shape:
    """u in a slot before the start token, the shifted positions, and the mask that lets all read it."""
    decoder, attention = step.decoder, step.decoder.block.self_attention
    slots = range(len(decoder.input))
    names = [math("u", tone="cross"), *(math("e_{i}", i=i, tone="decoder") for i in slots[1:])]
    lines: list[list[Shape | None]] = [
        [None, token(math("u = c W_P"), tone="cross"), *_prefix(decoder.tokens)],
        [None, *map(vector, decoder.conditioned)],
        [_note("input"), *(row(name, math("+ p_{i}", i=i + 1), gap="tight") for i, name in enumerate(names))],
        *(
            [md("head {h}", h=h, tone="muted", size="small"), *map(number, head.weights[-1])]
            for h, head in enumerate(attention.heads, 1)
        ),
        [
            _note("predicts"),
            _note("no loss"),
            *(text(word, tone="prediction", bold=True) for word in step.prediction.chosen),
        ],
    ]
    table = grid(lines, gap=("snug", "normal"), rules=(3, -1))
    allowed = mask(attention.allowed, rows=names, columns=names, tone="decoder")
    return row(
        table, allowed.pin(outline("[:, 0]", tone="cross")).caption(md("all may read $u$")), gap="normal"
    )
