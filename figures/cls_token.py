"""The [CLS] token: its row of the embedding table, how that row learns, and the classifier that reads it."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from truedeck import models
from truedeck.draw import (
    Shape,
    arrow,
    attach,
    bars,
    box,
    column,
    dot,
    flow,
    gradient_lane,
    grid,
    math,
    matrix,
    md,
    number,
    outline,
    plus,
    row,
    tensor,
    text,
    token,
    vector,
    via,
)


def blank_network(*sizes: int, ends: Sequence[Shape] = ()) -> Shape:
    """Layers of neurons without activations. `ends` stand for the last layer's neurons."""
    layers = [
        column(*[dot(tone="encoder" if i == 0 else "muted", size=17)] * size, gap="tight")
        for i, size in enumerate(sizes)
    ]
    if ends:
        layers.append(column(*ends, gap="snug", equal=True))
    counts = [len(layer.children) for layer in layers]
    wires = (
        arrow(
            f"[{k}][{i}]",
            f"[{k + 1}][{j}]",
            route="straight",
            leave="right",
            enter="left",
            tone="line",
            head=False,
        )
        for k, (left, right) in enumerate(pairwise(counts))
        for i, j in product(range(left), range(right))
    )
    return row(*layers, gap="wide").pin(*wires)


def table_lookup(encoder: models.StackTrace) -> Shape:
    """Every token's ID points into the one table. The first token's row goes on, and gets its position."""
    ids = encoder.ids.tolist()
    size, d = encoder.table.shape
    tokens = grid(
        (
            [
                token(word, tone="encoder" if i else "prediction", style="soft" if i else "strong"),
                md("ID {id}", id=ids[i], tone="muted" if i else "prediction"),
            ]
            for i, word in enumerate(encoder.tokens)
        ),
        gap=("snug", "hair"),
        align=["center", "left"],
        equal=True,
    )
    table = vector(encoder.table).pin(outline(f"[{ids[0]}]"))
    prepared = flow(
        vector(encoder.embeddings[0]).caption(md("row {id} of the table", id=ids[0]), "right").named("row"),
        plus().named("add"),
        vector(encoder.input[0]).caption(md('input $e_"CLS"$'), "right"),
        box("Encoder", tone="encoder"),
        down=True,
    ).pin(
        attach(
            vector(encoder.positions[0]).caption("first position").named("position"),
            "add",
            "right",
            gap="wide",
        ),
        arrow("position", "add"),
    )
    curves = (
        arrow(
            f"tokens[{i}, 1]",
            f"table[{id}]",
            route="curve",
            leave="right",
            enter="left",
            tone="encoder" if i else "prediction",
        )
        for i, id in enumerate(ids)
    )
    return row(
        tokens.named("tokens"),
        table.caption(md("embedding table, {rows} × {d}", rows=size, d=d)).named("table"),
        prepared,
        gap="wide",
    ).pin(
        *curves,
        arrow(f"table[{ids[0]}]", "row", route="curve", leave="right", enter="left", tone="prediction"),
    )


def forward_and_back(shares: models.Array, labels: Sequence[str], truth: int, sizes: Sequence[int]) -> Shape:
    """From the table row to the loss of the probabilities `shares`, and the gradients' way back."""
    upright = (sizes[0], 1)
    loss = box(
        math("L = -log {p:.1f}", p=shares[truth]),
        number(-np.log(shares[truth]), 3, bold=True),
        tone="prediction",
    )
    forward = flow(
        tensor(upright, "[CLS] row").named("row"),
        box("Encoder", tone="encoder").named("encoder"),
        tensor(upright, math('e_"CLS"')),
        blank_network(*sizes).caption("classifier", "top").named("classifier"),
        via("softmax"),
        bars(shares, labels, tone="prediction", limit=1, short=True)
        .caption(math("hat(y)", size="label"), "top", tone="prediction")
        .named("shares"),
        loss.named("loss"),
    ).pin(
        attach(token("the words").named("words"), "encoder", "top", gap="normal"),
        arrow("words", "encoder"),
        attach(
            md("$y$ = {label}", label=labels[truth], size="small").named("label"), "loss", "top", gap="normal"
        ),
        arrow("label", "loss"),
    )
    error = shares - np.eye(len(shares))[truth]
    return gradient_lane(
        forward,
        {
            "loss": md("gradients"),
            "shares": md("at the scores:\\\n{error:.2f}", error=error, align="center"),
            "classifier": math('nabla_"classifier" L'),
            "encoder": math('nabla_"encoder" L'),
            "row": math('nabla_"row" L'),
        },
    )


def row_step(step: models.RowUpdate, traces: Sequence[models.TopicTrace]) -> Shape:
    """Training changes the row a little. A forward pass leaves it alone, and makes a new vector from it."""
    names = ["row before", md("− {rate} × gradient", rate=step.rate, tone="gradient"), "row after"]
    numbers = matrix([step.before, -step.rate * step.gradient, step.after], rows=names, digits=3)
    passes = grid(
        (
            [
                box(" ".join(trace.encoder.tokens), tone="encoder", padding="tight"),
                vector(trace.readout).caption(md('updated $e_"CLS"$')) if i else vector(trace.readout),
                text(trace.prediction.chosen[0], tone="prediction", bold=True),
            ]
            for i, trace in enumerate(traces)
        ),
        gap=("wide", "snug"),
        equal=True,
    ).pin(*(arrow(f"[{i}, {j}]", f"[{i}, {j + 1}]") for i in range(len(traces)) for j in range(2)))
    shared = row(
        vector(step.before).caption("row before").named("row"), passes.named("passes"), gap="wide"
    ).pin(
        *(
            arrow("row", f"passes[{i}, 0]", route="curve", leave="right", enter="left")
            for i in range(len(traces))
        )
    )
    return grid(
        [
            [text("Training: one step moves the row", tone="gradient", bold=True)],
            [numbers],
            [text("Encoding: each sentence starts from the same row", tone="encoder", bold=True)],
            [shared],
        ],
        gap=("normal", "snug"),
        align="left",
    )


def identity_to_label(trace: models.TopicTrace, logits: Sequence[int]) -> Shape:
    """One-hot ID, table row, updated vector, then a classifier whose scores are `logits`."""
    encoder = trace.encoder
    size, d = encoder.table.shape
    one_hot = vector(np.eye(size)[encoder.ids[0]], down=True, small=True, limit=1)
    network = blank_network(
        d, len(trace.hidden), ends=[token(number(z, 0), tone="prediction") for z in logits]
    )
    shares = bars(
        models.softmax(logits), trace.prediction.labels, digits=3, tone="prediction", limit=1, short=True
    )

    def counted(shape: Shape, name: str, count: str) -> Shape:
        return shape.caption(md(name, align="center"), "top", tone="ink").caption(count)

    return flow(
        counted(one_hot, "one-hot\\\n[CLS]", f"{size} IDs"),
        via("lookup"),
        counted(vector(encoder.embeddings[0], down=True), "table\\\nrow", f"{d}"),
        via("encoder", tone="encoder"),
        counted(vector(trace.readout, down=True), 'updated\\\n$e_"CLS"$', f"{d}"),
        counted(network, "classifier", f"{d} → {len(trace.hidden)} (ReLU) → {len(logits)}"),
        via("softmax"),
        shares,
    )
