"""The drawing that translation keeps returning to: source words down the left, the target along the bottom.

Each picture fills other cells of one grid, so slides that share a `hold` keep the source where it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from figures.conditioning import note
from truedeck import models
from truedeck.draw import (
    Pin,
    Shape,
    arrow,
    attach,
    box,
    brace,
    dot,
    grid,
    legend,
    math,
    md,
    number,
    outline,
    pad,
    plus,
    ribbon,
    row,
    span,
    swap,
    text,
    token,
    tokens,
    vector,
)

WORD, ENCODER, STATE, KEY, SCORE, WEIGHT, VALUE, FAN, RESULT = range(9)
"""The columns."""
_PICTURES = 4
LOOKUP_STEPS = ("states", "embed", "self", "query", "match", "mix", "add", "predict")


@dataclass
class _Board:
    """A row of headings, a row for each source word, then the target's `branch` and `stream` rows."""

    count: int
    cells: dict[tuple[int, int], tuple[Shape, int]] = field(default_factory=dict)
    pins: list[Pin] = field(default_factory=list)

    def put(self, line: int, column: int, shape: Shape, columns: int = 1) -> None:
        self.cells[line, column] = shape, columns

    def fill(self, column: int, name: str, heading: Shape, shapes: Sequence[Shape], columns: int = 1) -> None:
        self.put(0, column, heading.named(f"{name}s"), columns)
        for j, shape in enumerate(shapes):
            self.put(1 + j, column, shape.named(f"{name} {j}"), columns)

    def branch(self, column: int, shape: Shape, columns: int = 1) -> None:
        self.put(self.count + 3, column, shape, columns)

    def stream(self, column: int, shape: Shape, columns: int = 1) -> None:
        self.put(self.count + 5, column, shape, columns)

    def part(self, column: int) -> str:
        return f"board[1:{1 + self.count}, {column}]"

    def drawn(self, layer: int) -> Shape:
        """Each picture pins on a layer of its own, lest its labels share room with those of another."""
        for line in (1, 2, 4):  # Blank lines, in which the arrows run.
            self.put(self.count + line, WORD, text("x", size="small").shown(False))
        lines = []
        for line in range(self.count + 6):
            items, column = [], 0
            while column <= RESULT:
                shape, columns = self.cells.get((line, column), (None, 1))
                items.append(shape and span(shape, columns))
                column += columns
            lines.append(items)
        whole = grid(lines, gap=("normal", "hair"), equal=True).named("board")
        for each in range(_PICTURES):
            whole = row(whole).pin(*(self.pins if each == layer else ()))
        return whole


def _source(encoder: models.StackTrace, limit: float | None = None) -> _Board:
    board = _Board(len(encoder.tokens))
    words = [box(pad(word, "tight", "none"), tone="encoder", padding="hair") for word in encoder.tokens]
    board.fill(WORD, "word", note("source", "encoder"), words)
    board.put(0, ENCODER, note("encoder", "encoder"))
    states = [vector(state, limit=limit) for state in encoder.output]
    board.fill(STATE, "state", note("states $E$", "encoder"), states)
    board.pins += [
        arrow(
            f"word {i}", f"state {j}", route="straight", leave="right", enter="left", tone="line", head=False
        )
        for i, j in product(range(board.count), repeat=2)
        if i != j
    ]
    board.pins += [arrow(f"word {j}", f"state {j}", tone="encoder") for j in range(board.count)]
    return board


def _weights(weights: models.Array) -> list[Shape]:
    return [pad(number(weight, bold=weight > weights.sum() / 2), "tight", "none") for weight in weights]


def _mixture(board: _Board, name: str, weights: models.Array, result: Shape) -> list[Pin]:
    """Puts the result level with the middle of the source, and returns a ribbon to it from each row."""
    board.put(board.count // 2, RESULT, result.named("result"))
    return [
        ribbon(f"{name} {j}", "result", weight, leave="right", enter="left")
        for j, weight in enumerate(weights)
    ]


def _prediction(step: models.TranslatorTrace) -> Shape:
    chance = number(step.prediction.probabilities[-1].max(), tone="prediction", bold=True)
    word = token(step.prediction.chosen[-1], tone="prediction", style="strong")
    return row(word, chance, gap="tight").named("next")


def _decoder(board: _Board, prefix: Shape, inside: str, prediction: Shape, *faded: str) -> None:
    """The target side in outline, faded at some steps."""
    parts = [prefix.named("prefix"), box(md(inside), tone="decoder").named("decoder")]
    strip, body = (part.dim(*faded) if faded else part for part in parts)
    board.stream(WORD, strip, 3)
    board.stream(KEY, body, 4)
    board.stream(RESULT, prediction)
    board.pins += [
        arrow("prefix", "decoder", tone="decoder"),
        arrow("decoder", "next", tone="prediction"),
        attach(note("target prefix", "decoder"), "prefix"),
        attach(note("next token", "prediction"), "next"),
    ]


def _prefix(words: Sequence[str], known: int) -> Shape:
    return tokens(words, tone="decoder", current=known - 1, known=known)


def _way_in(board: _Board, label: Shape) -> None:
    """From the mixture to the decoder."""
    board.branch(KEY, label.named("way in"), 4)
    board.pins += [
        arrow("result", "way in", leave="bottom", enter="right", tone="cross", head=False),
        arrow("way in", "decoder", tone="cross"),
    ]


def pooled_source(step: models.FixedContextTrace) -> Shape:
    """States, their mean, and the decoder that receives it. The slide's steps are states, pool, decoder."""
    states = step.encoder.output
    limit = float(np.ceil(np.abs(states).max()))
    board = _source(step.encoder, limit)
    digits = [
        row(*(number(value, "+.2f", tone="muted") for value in state), gap="snug").only("states")
        for state in states
    ]
    shares = np.full(board.count, 1 / board.count)
    share = pad(md("1/{n}", n=board.count), "tight", "none").reveal("pool")
    board.fill(WEIGHT, "weight", note("share").reveal("pool"), [share] * board.count)
    board.pins += [
        attach(line.named(f"digits {j}"), f"state {j}", "right", gap="wide") for j, line in enumerate(digits)
    ]
    board.pins.append(attach(note("the same rows, as numbers"), "digits 0", "top"))
    board.pins += [arrow(f"state {j}", f"weight {j}", tone="cross", head=False) for j in range(board.count)]
    context = vector(step.c, limit=limit).reveal("pool")
    board.pins += _mixture(board, "weight", shares, context)
    board.pins.append(attach(math('c = "mean"(E)', tone="cross"), "result", "top"))
    board.pins.append(
        attach(legend(limit, title="feature value"), board.part(STATE), gap="snug", align="right")
    )

    prefix, inside = step.decoder.tokens, "**Decoder:** causal self-attention, MLP"
    _decoder(
        board, _prefix(prefix, len(prefix)), inside, _prediction(step).reveal("decoder"), "states", "pool"
    )
    _way_in(board, note("all that the decoder gets of the source", "cross").reveal("decoder"))
    return board.drawn(layer=0)


def kept_source(step: models.TranslatorTrace) -> Shape:
    """No pooling: each state has a path of its own into the decoder."""
    board = _source(step.encoder)
    inside = "**Decoder:** self-attention, [**cross-attention**](cross), MLP"
    _decoder(board, _prefix(step.decoder.tokens, len(step.decoder.tokens)), inside, _prediction(step))
    board.branch(KEY, row(*(dot(tone="cross").named(f"tap {j}") for j in reversed(range(board.count)))), 4)
    for j in range(board.count):
        board.pins += [
            arrow(f"state {j}", f"tap {j}", leave="right", enter="top", tone="cross", head=False),
            arrow(f"tap {j}", "decoder", tone="cross"),
        ]
    board.put(board.count // 2, VALUE, md("**no pooling**", tone="cross"), 3)
    board.put(board.count // 2 + 1, VALUE, md("{n} states, {n} paths", tone="cross", n=board.count), 3)
    return board.drawn(layer=1)


def lookup_by_hand(step: models.TranslatorTrace, scores: models.Array, later: Sequence[str]) -> Shape:
    """Given scores, their softmax, and the mixture that it makes. `later` is a longer prefix, for its slots."""
    board, weights = _source(step.encoder), models.softmax(scores)
    board.fill(
        SCORE, "score", note("score"), [pad(number(score, tone="muted"), "tight", "none") for score in scores]
    )
    board.fill(WEIGHT, "weight", note("weight", "cross"), _weights(weights))
    board.pins += [arrow(f"state {j}", f"score {j}", tone="line", head=False) for j in range(board.count)]
    board.pins.append(brace(f"board[{board.count}, {SCORE}:{VALUE}]", "softmax"))
    mixture = vector(weights @ step.encoder.output)
    board.pins += _mixture(board, "weight", weights, mixture)
    board.pins.append(attach(note("a mixture", "cross"), "result", "top"))
    wanted = token(step.prediction.chosen[-1], tone="prediction", style="strong")
    _decoder(board, _prefix(later, len(step.decoder.tokens)), "**Decoder**", row(wanted).named("next"))
    _way_in(board, note("mixed afresh for each prediction", "cross"))
    return board.drawn(layer=2)


def _ahead(label: Shape, step: str) -> Shape:
    """Faint before `step`, so that it names a place that is still empty."""
    return label.dim(*LOOKUP_STEPS[: LOOKUP_STEPS.index(step)])


def _slot(values: models.Array, step: str) -> Shape:
    """A dashed place, which the vector takes at `step`."""
    cells = vector(values)
    return swap(box(cells.shown(False), style="ghost", padding="none"), **{step: cells})


def _at(step: str, *pins: Pin) -> list[Pin]:
    return [pin.reveal(step) for pin in pins]


def first_lookup(step: models.TranslatorTrace) -> Shape:
    """The first prediction in full. The slide's steps are `LOOKUP_STEPS`."""
    board = _source(step.encoder)
    news = (board.part(STATE), "input", "before", "query", board.part(WEIGHT), "result", "after")
    _start_token(board, step.decoder)
    _cross_attention(board, step.decoder.block.cross_attention)
    board.stream(RESULT, _prediction(step).reveal("predict"))
    board.pins += _at(
        "predict",
        arrow("after", "next", tone="prediction"),
        attach(note("MLP, head", "prediction"), "next", "top"),
        attach(note("next token", "prediction"), "next"),
    )
    for name, part in zip(LOOKUP_STEPS, news, strict=False):
        board.pins.append(outline(part).only(name))
    return board.drawn(layer=3)


def _start_token(board: _Board, decoder: models.StackTrace) -> None:
    own = decoder.block.self_attention
    terms = row(
        vector(decoder.embeddings[0], small=True).named("table row"),
        "+",
        vector(decoder.positions[0], small=True).named("position"),
        gap="snug",
    )
    board.branch(WORD, terms.named("terms").reveal("embed"), 2)
    board.stream(WORD, tokens(decoder.tokens, tone="decoder", current=0).named("start"))
    board.stream(ENCODER, _slot(decoder.input[0], "embed").named("input"))
    board.branch(STATE, _slot(own.update[0], "self").named("own update"))
    fork = row(dot(tone="decoder").named("fork"), plus(tone="decoder").named("own plus"), gap="wide")
    board.stream(STATE, fork.reveal("self"))
    board.stream(KEY, _slot(own.output[0], "self").named("before"))
    board.pins += [
        *_at(
            "embed",
            arrow("start", "table row", tone="decoder"),
            arrow("position", "input", tone="decoder"),
            attach(note("table row", "decoder"), "table row", "top", gap="hair"),
            attach(note("$p_1$", "decoder"), "position", "top", gap="hair"),
        ),
        attach(_ahead(note("input $e_1$", "decoder"), "embed"), "input"),
        attach(_ahead(note('$m_1 W_O^"self"$', "decoder"), "self"), "own update", "top", gap="hair"),
        attach(_ahead(note("current $e_1$", "decoder"), "self"), "before"),
        *_at(
            "self",
            arrow("input", "own plus", tone="decoder"),
            arrow(
                "fork",
                "own update",
                math("alpha = {a:.0f}", a=own.head.weights[0, 0]),
                tone="decoder",
                label_side="left",
            ),
            arrow("own update", "own plus", tone="decoder"),
            arrow("own plus", "before", tone="decoder"),
            attach(note("self-attention", "decoder"), "own plus", level="own update"),
        ),
    ]


def _cross_attention(board: _Board, cross: models.AttentionTrace) -> None:
    head = cross.head
    scores = [number(score, tone="muted").reveal("match") for score in head.scores[0]]
    weights = [weight.reveal("match") for weight in _weights(head.weights[0])]
    for column, name, heading, shapes in (
        (KEY, "key", "$K = E W_K$", [_slot(key, "match") for key in head.k]),
        (SCORE, "score", "score", scores),
        (WEIGHT, "weight", "weight", weights),
        (VALUE, "value", "$V = E W_V$", [_slot(value, "match") for value in head.v]),
    ):
        board.fill(column, name, _ahead(note(heading, "cross"), "match"), shapes)
    board.branch(KEY, _slot(head.q[0], "query").named("query"))
    board.branch(SCORE, _slot(cross.update[0], "add").named("update"), 2)
    board.stream(SCORE, row(plus(tone="cross").named("plus")).reveal("add"), 2)
    board.stream(VALUE, _slot(cross.output[0], "add").named("after"))
    message = _slot(head.messages[0], "mix")
    board.pins += [
        arrow("before", "query", math('W_Q^"cross"'), tone="cross").reveal("query"),
        attach(_ahead(math("q_1", tone="cross"), "query"), "query", "top", align="left"),
        attach(_ahead(note("$e'_1 = e_1 + Delta e_1$", "decoder"), "add"), "after"),
        *_at(
            "match",
            *(arrow(f"state {j}", f"key {j}", tone="cross") for j in range(board.count)),
            arrow("states", "values", leave="top", enter="top", tone="cross"),
            arrow("query", f"key {board.count - 1}", "match each key", tone="cross", dashed=True),
        ),
        *_at("mix", *_mixture(board, "value", head.weights[0], message)),
        attach(_ahead(note("message $c_1$", "cross"), "mix"), "result", "top"),
        *_at(
            "add",
            arrow(
                "result",
                "update",
                math('Delta e_1 = c_1 W_O^"cross"'),
                leave="bottom",
                enter="right",
                tone="cross",
                label_side="top",
            ),
            arrow("update", "plus", tone="cross"),
            arrow("before", "plus", md("keep $e_1$"), tone="decoder", label_side="bottom"),
            arrow("plus", "after", tone="decoder"),
        ),
    ]
