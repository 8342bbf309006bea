"""The first prediction: each step lights one part of the decoder, and shows its computation above."""

from collections.abc import Sequence

from figures.conditioning import note
from figures.held_source import stage
from truedeck import models
from truedeck.draw import (
    Shape,
    arrow,
    attach,
    bars,
    box,
    column,
    flow,
    grid,
    md,
    number,
    outline,
    overlay,
    pad,
    plus,
    ribbon,
    row,
    swap,
    token,
    tokens,
    vector,
    via,
)

STEPS = ("states", "embed", "self", "query", "match", "mix", "add", "predict")
_LIT = {
    "embed": ("embed",),
    "self-attention": ("self",),
    "cross-attention": ("query", "match", "mix", "add"),
    "MLP": ("predict",),
}


def first_lookup(
    step: models.TranslatorTrace, following: models.TranslatorTrace, later: Sequence[str]
) -> Shape:
    """The slide's steps are `STEPS`. `following` is the pass that reads the predicted token; `later` gives the slots."""
    block = step.decoder.block
    work = swap(
        stage.as_numbers(step.encoder.output),
        embed=_embedding(step.decoder),
        self=_own_update(block.self_attention),
        query=_query(block.cross_attention),
        match=_lookup(block.cross_attention),
        add=_source_update(block.cross_attention),
        predict=_prediction(step, following.decoder),
    )
    plain, lit = stage.sublayers(cross=True), stage.sublayers(cross=True, style="solid")
    parts = {
        name: overlay(
            plain[name].only(*(each for each in STEPS if each not in steps)), lit[name].only(*steps)
        )
        for name, steps in _LIT.items()
    }
    supplied = stage.prefix(later, known=1)
    target = stage.decoder(supplied, parts, stage.next_token(step).reveal("predict"))
    states = stage.source(step.encoder).dim("embed", "self", "query", "add", "predict")
    return stage.stage(
        "first lookup",
        states,
        work,
        target,
        *(arrow(f"state {j}", f"key {j}", tone="cross") for j in range(len(step.encoder.tokens))),
        arrow("source[0, 2]", "lookup[0, 3]", leave="top", enter="top", tone="cross"),
    )


def _named(values: models.Array, label: str, tone: str, *, above: bool = False) -> Shape:
    return vector(values).caption(note(label, tone), "top" if above else "bottom")


def _embedding(decoder: models.StackTrace) -> Shape:
    place = [token("position 1", tone="muted"), _named(decoder.positions[0], "$p_1$", "decoder", above=True)]
    word = [
        token(decoder.tokens[0], tone="decoder"),
        _named(decoder.embeddings[0], "its table row", "decoder"),
    ]
    added = flow(
        plus(tone="decoder").named("plus"), _named(decoder.input[0], "input $e_1$", "decoder"), tone="decoder"
    )
    return grid([place, [None], [*word, added.anchored("plus")]], gap="wide", equal=True).pin(
        arrow("[0, 0]", "[0, 1]", tone="decoder"),
        arrow("[2, 0]", "[2, 1]", md("ID {id}", id=decoder.ids[0]), tone="decoder"),
        arrow("[0, 1]", "plus", leave="right", enter="top", tone="decoder"),
        arrow("[2, 1]", "plus", tone="decoder"),
    )


def _fork(branch: Sequence[Shape], labels: Sequence[str], before: Shape, after: Shape, tone: str) -> Shape:
    """`before` goes up through three vectors, and also straight on to the plus node that they lead to."""
    up, across, project = (note(label, tone) for label in labels)
    added = flow(plus(tone=tone).named("plus"), after, tone="decoder").anchored("plus")
    lines = [branch, [None], [before, None, added]]
    return grid(lines, gap="wide").pin(
        arrow("[2, 0]", "[0, 0]", up, tone=tone),
        arrow("[0, 0]", "[0, 1]", across, tone=tone),
        arrow("[0, 1]", "[0, 2]", project, tone=tone),
        arrow("[0, 2]", "plus", tone=tone),
        arrow("[2, 0]", "plus", md("keep $e_1$"), tone="decoder", label_side="bottom"),
    )


def _own_update(own: models.AttentionTrace) -> Shape:
    branch = [
        _named(own.head.v[0], "the only value", "decoder", above=True),
        _named(own.messages[0], "message $m_1$", "decoder", above=True),
        _named(own.update[0], "update $Delta e_1$", "decoder", above=True),
    ]
    labels = ('$W_V^"self"$', "$alpha = {alone:.0f}$", '$W_O^"self"$')
    before, after = (
        _named(own.input[0], "input $e_1$", "decoder"),
        _named(own.output[0], "current $e_1$", "decoder"),
    )
    return _fork(branch, labels, before, after, "decoder")


def _source_update(cross: models.AttentionTrace) -> Shape:
    branch = [
        _named(cross.head.q[0], "query $q_1$", "cross", above=True),
        _named(cross.messages[0], "message $c_1$", "cross", above=True),
        _named(cross.update[0], "update $Delta e_1$", "cross", above=True),
    ]
    before = _named(cross.input[0], "current $e_1$", "decoder")
    after = _named(cross.output[0], "$e'_1 = e_1 + Delta e_1$", "decoder")
    return _fork(branch, ('$W_Q^"cross"$', "look up", '$W_O^"cross"$'), before, after, "cross")


def _query(cross: models.AttentionTrace) -> Shape:
    return row(
        _named(cross.input[0], "current $e_1$", "decoder"),
        "×",
        _named(cross.head.W_Q, '$W_Q^"cross"$', "cross"),
        "=",
        _named(cross.head.q[0], "query $q_1$", "cross"),
    )


def _lookup(cross: models.AttentionTrace) -> Shape:
    head, weights = cross.head, cross.head.weights[0]
    headings = [note(each, "cross") for each in ("$K = E W_K$", "score", "weight $alpha_j$", "$V = E W_V$")]
    table = stage.beside(
        [headings[0].dim("mix"), headings[1].dim("mix"), *headings[2:]],
        [vector(key).named(f"key {j}").dim("mix") for j, key in enumerate(head.k)],
        [number(score, tone="muted").dim("mix") for score in head.scores[0]],
        [pad(number(weight, bold=weight == weights.max()), "tight", "none") for weight in weights],
        [vector(value) for value in head.v],
    )
    message = _named(head.messages[0], "message $c_1$", "cross", above=True).reveal("mix")
    query = pad(vector(head.q[0]), "hair").caption(
        pad(note("$q_1$ is matched with every key", "cross"), "tight", "none"), "right"
    )
    return row(table.named("lookup"), message.named("message"), gap="wide").pin(
        attach(query.named("query"), "lookup[-1, 0]", gap="snug").dim("mix"),
        outline("query", tone="cross", dashed=True),
        outline("lookup[1:, 2]", tone="cross"),
        *(
            ribbon(f"lookup[{j + 1}, -1]", "message", weight, leave="right", enter="left")
            for j, weight in enumerate(weights)
        ),
    )


def _prediction(step: models.TranslatorTrace, following: models.StackTrace) -> Shape:
    block, head = step.decoder.block, step.prediction
    chances = bars(head.probabilities[-1], head.labels, top=3, tone="prediction", limit=1, short=True)
    choose = flow(
        _named(block.cross_attention.output[0], "$e'_1$", "decoder"),
        via("MLP", tone="decoder"),
        _named(block.mlp.output[0], "updated $e_1$", "decoder"),
        via("head", tone="prediction"),
        box(chances, tone="prediction", style="panel", padding="tight"),
    )
    append = flow(
        tokens(following.tokens, tone=["decoder", "prediction"], current=1).caption("appended"),
        via(md("table row + $p_2$"), tone="decoder"),
        _named(following.input[1], "a new input $e_2$", "decoder"),
    )
    return column(row(choose), row(append))
