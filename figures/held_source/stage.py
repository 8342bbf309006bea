"""What stays still: the source, the decoder's outline, and the room between them that each picture fills."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Literal, TypeAlias, get_args

from figures.conditioning import note
from truedeck import models
from truedeck.draw import (
    Align,
    Pin,
    Shape,
    arrow,
    box,
    column,
    flow,
    grid,
    number,
    overlay,
    pad,
    ribbon,
    row,
    text,
    token,
    tokens,
    vector,
    via,
)

Picture: TypeAlias = Literal["pooled", "kept", "by hand", "first lookup"]


def stage(picture: Picture, states: Shape, work: Shape, target: Shape, *pins: Pin) -> Shape:
    """Each picture has a layer of its own, so that slides with one `hold` share only the source's place."""

    def layered(shape: Shape, align: Align) -> Shape:
        layers = ([shape] if each == picture else [] for each in get_args(Picture))
        return overlay(*(overlay(*layer, align=align) for layer in layers), align=align)

    whole = column(row(states, layered(work, "center")), layered(target, "left"), align="left")
    for each in get_args(Picture):
        whole = row(whole).pin(*(pins if each == picture else ()))
    return whole


def _word(word: str) -> Shape:
    return box(word, tone="encoder", padding="tight")


def source(encoder: models.StackTrace, limit: float | None = None) -> Shape:
    """The words, the encoder's mesh, and the states, of which row j is the part `state j`."""
    lines = [
        [_word(word).named(f"word {j}"), None, vector(state, limit=limit).named(f"state {j}")]
        for j, (word, state) in enumerate(zip(encoder.tokens, encoder.output, strict=True))
    ]
    headings = [
        note("source", "encoder"),
        row(pad(note("encoder"), "tight", "none")),
        note("states $E$", "encoder"),
    ]
    count = len(lines)
    mesh = [
        arrow(
            f"word {i}", f"state {j}", route="straight", leave="right", enter="left", tone="line", head=False
        )
        for i, j in product(range(count), repeat=2)
        if i != j
    ]
    own = [arrow(f"word {j}", f"state {j}", tone="encoder") for j in range(count)]
    whole = grid([headings, *lines], gap=("tight", "hair"), equal=True)
    return whole.pin(*mesh, *own).anchored("[1:]").named("source")


def beside(
    headings: Sequence[Shape | None], *columns: Sequence[Shape], gap: Literal["snug", "normal"] = "snug"
) -> Shape:
    """A table whose rows are level with the source's."""
    strut = _word("x").shown(False)
    lines = [[overlay(strut, first), *rest] for first, *rest in zip(*columns, strict=True)]
    return grid([headings, *lines], gap=(gap, "hair")).anchored("[1:]")


def as_numbers(states: models.Array) -> Shape:
    """The states once more, in digits."""
    features = [[number(value, "+.2f") for value in feature] for feature in states.T]
    headings = [text(str(k + 1), tone="muted") for k in range(len(features))]
    return beside(headings, *features).caption("the same rows as numbers, a column for each feature")


def mixed(table: Shape, weights: models.Array, result: Shape) -> Shape:
    """A ribbon from the end of each row of the table to the result."""
    ribbons: list[Pin] = [
        ribbon(f"table[{j + 1}, -1]", "result", weight, leave="right", enter="left")
        for j, weight in enumerate(weights)
    ]
    return row(table.named("table"), result.named("result"), gap="wide").pin(*ribbons)


def sublayers(*, cross: bool, style: Literal["soft", "solid"] = "soft") -> dict[str, Shape]:
    """The decoder's parts in order, by name."""
    names = ("embed", "self-attention", *["cross-attention"] * cross, "MLP")
    return {
        name: token(name, tone="cross" if name == "cross-attention" else "decoder", style=style)
        for name in names
    }


def prefix(words: Sequence[str], known: int) -> Shape:
    return tokens(words, tone="decoder", current=known - 1, known=known).caption(
        "target prefix", tone="decoder"
    )


def next_token(step: models.TranslatorTrace, *, measured: bool = True) -> Shape:
    word = token(step.prediction.chosen[-1], tone="prediction", style="strong")
    chance = number(step.prediction.probabilities[-1].max(), tone="prediction", bold=True)
    return row(word, chance if measured else None, gap="tight").caption("next token", tone="prediction")


def decoder(supplied: Shape, parts: Mapping[str, Shape], predicted: Shape) -> Shape:
    """From the prefix through the decoder's parts to the next token."""
    inside = flow(*(shape.named(name) for name, shape in parts.items()), tone="decoder")
    body = box(inside, tone="decoder", style="panel", padding="tight").named("decoder")
    outlined = body.caption("decoder", tone="decoder")
    return flow(supplied, outlined, via("head", tone="prediction"), predicted, tone="decoder")
