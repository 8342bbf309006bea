"""The drawing that translation keeps returning to: source words down the left, the target along the bottom.

Each picture fills other cells of one grid, so slides that share a `hold` keep the source where it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from truedeck import models
from truedeck.draw import (
    Pin,
    Shape,
    arrow,
    attach,
    box,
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


def _label(source: str, tone: str = "muted", **values: object) -> Shape:
    return md(source, tone=tone, size="small", **values)  # type: ignore[arg-type]


def _source(encoder: models.StackTrace, limit: float | None = None) -> _Board:
    board = _Board(len(encoder.tokens))
    words = [box(pad(word, "tight", "none"), tone="encoder", padding="hair") for word in encoder.tokens]
    board.fill(WORD, "word", _label("source", "encoder"), words)
    board.put(0, ENCODER, _label("encoder", "encoder"))
    states = [vector(state, limit=limit) for state in encoder.output]
    board.fill(STATE, "state", _label("states $E$", "encoder"), states)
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
    return [number(weight, bold=weight > weights.sum() / 2) for weight in weights]


def _mixture(board: _Board, name: str, weights: models.Array, result: Shape, label: Shape) -> list[Pin]:
    """The result stands level with the middle of the source, and a ribbon runs to it from each row."""
    board.put(board.count // 2, RESULT, result.named("result"))
    return [
        attach(label, "result", "top"),
        *(
            ribbon(f"{name} {j}", "result", weight, leave="right", enter="left")
            for j, weight in enumerate(weights)
        ),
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
        attach(_label("target prefix", "decoder"), "prefix"),
        attach(_label("next token", "prediction"), "next"),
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
    board.fill(WEIGHT, "weight", _label("share").reveal("pool"), [w.reveal("pool") for w in _weights(shares)])
    board.pins += [attach(line, f"state {j}", "right", gap="wide") for j, line in enumerate(digits)]
    board.pins += [arrow(f"state {j}", f"weight {j}", tone="cross", head=False) for j in range(board.count)]
    context = vector(step.c, limit=limit).reveal("pool")
    board.pins += _mixture(board, "weight", shares, context, math('c = "mean"(E)', tone="cross"))
    board.pins.append(
        attach(legend(limit, title="feature value"), board.part(STATE), gap="snug", align="right")
    )

    prefix, inside = step.decoder.tokens, "**Decoder:** causal self-attention, MLP"
    _decoder(
        board, _prefix(prefix, len(prefix)), inside, _prediction(step).reveal("decoder"), "states", "pool"
    )
    _way_in(board, _label("all that the decoder gets of the source", "cross").reveal("decoder"))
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
    note = md("**no pooling:**\\\n{n} states stay\\\n{n} states", tone="cross", n=board.count)
    board.pins.append(attach(note, "next", "top", gap="wide"))
    return board.drawn(layer=1)


def lookup_by_hand(step: models.TranslatorTrace, scores: models.Array, later: Sequence[str]) -> Shape:
    """Given scores, their softmax, and the mixture that it makes. `later` is a longer prefix, for its slots."""
    board, weights = _source(step.encoder), models.softmax(scores)
    board.fill(SCORE, "score", _label("score"), [number(score, tone="muted") for score in scores])
    board.fill(WEIGHT, "weight", _label("weight", "cross"), _weights(weights))
    board.pins += [arrow(f"state {j}", f"score {j}", tone="line", head=False) for j in range(board.count)]
    board.pins.append(_softmax())
    mixture = vector(weights @ step.encoder.output)
    board.pins += _mixture(board, "weight", weights, mixture, _label("a mixture", "cross"))
    wanted = token(step.prediction.chosen[-1], tone="prediction", style="strong")
    _decoder(board, _prefix(later, len(step.decoder.tokens)), "**Decoder**", row(wanted).named("next"))
    _way_in(board, _label("mixed afresh for each prediction", "cross"))
    return board.drawn(layer=2)


def _softmax() -> Pin:
    return attach(_label("softmax →"), "scores", "top", gap="none", align="left")


def _slot(values: models.Array, step: str) -> Shape:
    """A dashed place, which the vector takes at `step`."""
    cells = vector(values)
    return swap(box(cells.shown(False), style="ghost", padding="none"), **{step: cells})


def _at(step: str, *pins: Pin) -> list[Pin]:
    return [pin.reveal(step) for pin in pins]


def first_lookup(step: models.TranslatorTrace) -> Shape:
    """The first prediction in full. The steps are states, embed, self, query, match, mix, add, predict."""
    board = _source(step.encoder)
    _start_token(board, step.decoder)
    _cross_attention(board, step.decoder.block.cross_attention)
    board.stream(RESULT, _prediction(step).reveal("predict"))
    board.pins += _at(
        "predict",
        arrow("after", "next", tone="prediction"),
        attach(_label("MLP, head", "prediction"), "next", "top"),
        attach(_label("next token", "prediction"), "next"),
    )
    board.pins.append(outline(board.part(STATE), tone="encoder").only("states"))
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
            attach(_label("table row", "decoder"), "table row", "top", gap="hair"),
            attach(_label("$p_1$", "decoder"), "position", "top", gap="hair"),
            attach(_label("input $e_1$", "decoder"), "input"),
        ),
        *_at(
            "self",
            arrow("input", "own plus", tone="decoder"),
            arrow("fork", "own update", tone="decoder"),
            arrow("own update", "own plus", tone="decoder"),
            arrow("own plus", "before", tone="decoder"),
            attach(_label('$m_1 W_O^"self"$', "decoder"), "own update", "top", gap="hair"),
            attach(_label("self-attention", "decoder"), "own plus", level="own update"),
            attach(_label("current $e_1$", "decoder"), "before"),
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
        board.fill(column, name, _label(heading, "cross").reveal("match"), shapes)
    board.branch(KEY, _slot(head.q[0], "query").named("query"))
    board.branch(SCORE, _slot(cross.update[0], "add").named("update"), 2)
    board.stream(SCORE, row(plus(tone="cross").named("plus")).reveal("add"), 2)
    board.stream(VALUE, _slot(cross.output[0], "add").named("after"))
    message = vector(head.messages[0]).reveal("mix")
    board.pins += [
        arrow("before", "query", math('W_Q^"cross"'), tone="cross").reveal("query"),
        attach(math("q_1", tone="cross"), "query", "top", gap="hair", align="left").reveal("query"),
        *_at(
            "match",
            *(arrow(f"state {j}", f"key {j}", tone="cross") for j in range(board.count)),
            arrow("states", "values", leave="top", enter="top", tone="cross"),
            arrow("query", f"key {board.count - 1}", "match each key", tone="cross", dashed=True),
        ),
        *_mixture(board, "value", head.weights[0], message, _label("message $c_1$", "cross")),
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
            arrow("before", "plus", tone="decoder"),
            arrow("plus", "after", tone="decoder"),
            attach(_label("$e'_1 = e_1 + Delta e_1$", "decoder"), "after"),
        ),
    ]
