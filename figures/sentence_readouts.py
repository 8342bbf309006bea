"""From an encoder's rows to what a task reads: their shapes, their mean, and the [CLS] row."""

from collections.abc import Sequence
from typing import Literal

from truedeck import models
from truedeck.draw import (
    Label,
    Shape,
    arrow,
    attach,
    bars,
    box,
    brace,
    column,
    grid,
    math,
    matrix,
    md,
    outline,
    panel,
    row,
    span,
    text,
    token,
    vector,
    via,
)


def size_of(values: models.Array, name: str) -> Shape:
    """A matrix's name and shape as a label. A vector is one row."""
    rows, columns = values.reshape(-1, values.shape[-1]).shape
    return md("{name}: **{rows} × {columns}**", name=name, rows=rows, columns=columns)


def topic_bars(trace: models.TopicTrace) -> Shape:
    prediction = trace.prediction
    return bars(prediction.probabilities[0], prediction.labels, tone="prediction", limit=1, short=True)


def any_length(traces: Sequence[models.TopicTrace]) -> Shape:
    """Sentences of different lengths, each brought down to the one row that the classifier takes."""
    lines = (
        [
            vector(trace.encoder.output, rows=trace.encoder.tokens).caption(
                size_of(trace.encoder.output, "outputs")
            ),
            box("readout", tone="encoder", style="strong"),
            vector(trace.readout).caption(size_of(trace.readout, "one row")),
            box("task head", tone="prediction"),
            topic_bars(trace),
        ]
        for trace in traces
    )
    return grid(lines, gap=("normal", "snug")).pin(
        *(arrow(f"[{i}, {j}]", f"[{i}, {j + 1}]") for i in range(len(traces)) for j in range(4))
    )


def _classified(table: Shape, trace: models.TopicTrace, side: Literal["top", "bottom"]) -> Shape:
    """The topic beside a table whose part `readout`, at that side, goes through the task head."""
    return row(table, topic_bars(trace).named("topic"), gap="normal").pin(
        attach(box("task head", tone="prediction").named("head"), "readout", "right", gap="wide"),
        arrow("readout", "head"),
        arrow("head", "topic[:, 1]", leave="right", enter=side),
    )


def mean_pooling(trace: models.TopicTrace) -> Shape:
    """The rows as numbers, the mean of each column under them, and the topic that it leads to."""
    states = trace.encoder.output
    limit = float(abs(states).max())
    rows = matrix(states, rows=trace.encoder.tokens, limit=limit).pin(outline("[:, 0]"))
    mean = matrix(trace.readout, rows=[text("mean", bold=True)], limit=limit).pin(outline("[0, 0]"))
    pooled = column(
        rows.caption(size_of(states, "encoder output"), "top").named("rows"),
        mean.caption(size_of(trace.readout, "readout")).named("readout"),
    ).pin(*(arrow(f"rows[:, {j}]", f"readout[0, {j}]", tone="encoder") for j in range(states.shape[1])))
    return _classified(pooled, trace, "bottom")


def rows_and_columns(encoder: models.StackTrace, at: int) -> Shape:
    """E as numbers, with what one row and one column stand for."""
    n, d = encoder.output.shape
    return matrix(encoder.output, rows=encoder.tokens, columns=range(1, d + 1), digits=1).pin(
        brace("", md("$n$ = **{n}**\\\npositions", n=n, size="label"), "left", tone="encoder"),
        brace("", md("$d$ = **{d}** features", d=d, size="label"), "top", tone="encoder"),
        outline(f"[{at}]"),
        attach(
            md("one row: $e_{i}$,\\\nfor {word}", i=at + 1, word=encoder.tokens[at], tone="prediction"),
            f"[{at}]",
            "right",
            gap="snug",
        ),
        brace("[:, 3]", text("one column: the same feature at every position", size="label"), tone="ink"),
    )


def selected_row(trace: models.TopicTrace) -> Shape:
    """The first of the encoder's rows is kept whole, and goes on to the task head."""
    states = trace.encoder.output
    limit = float(abs(states).max())
    rows = matrix(states, rows=trace.encoder.tokens, digits=1, limit=limit).pin(outline("[0]"))
    kept = matrix(trace.readout, rows=[math('e_"CLS"')], digits=1, limit=limit)
    selected = column(
        kept.caption(size_of(trace.readout, "readout"), "top").named("readout"),
        via("select", tone="prediction", backward=True),
        rows.caption(size_of(states, "encoder output")),
    )
    return _classified(selected, trace, "top")


def application(
    name: str, words: Sequence[str], readout: str, read: Sequence[int], results: Sequence[Label]
) -> Shape:
    """A small encoder whose outputs at the positions `read` lead to one result, or to one each."""
    n = len(words)
    states = [
        token(
            math('e_"CLS"') if word == "[CLS]" else math("e_{i}", i=i + (words[0] != "[CLS]")),
            tone="encoder" if i in read else "muted",
            style="strong" if i in read else "ghost",
        )
        for i, word in enumerate(words)
    ]
    each = len(results) == n
    ends = [token(result, tone="prediction") for result in results]
    body = grid(
        [
            [text(word, tone="encoder") for word in words],
            [span(box("Encoder", tone="encoder", padding="tight"), n)],
            states,
            ends if each else [span(ends[0], n)],
        ],
        gap=("tight", "normal"),
        equal=True,
    ).pin(
        *(arrow(f"[{r}, {i}]", f"[{r + 1}, {i}]", tone="encoder") for r in range(2) for i in range(n)),
        *(arrow(f"[2, {i}]", f"[3, {i}]", tone="prediction") for i in read),
    )
    return panel(column(body, md(readout, align="center"), gap="snug"), name)
