"""Access, readout and target: asked at the start of the lecture, and answered at its end."""

from collections.abc import Sequence

import numpy as np

from truedeck.draw import (
    Shape,
    arrow,
    column,
    grid,
    mask,
    row,
    text,
    token,
)

from .pictograms import features

QUESTIONS = {
    "Access": "Who may read whom?",
    "Readout": "Which outputs are read?",
    "Target": "What should come out?",
}


def _questions() -> list[Shape]:
    return [
        column(text(name, bold=True), text(question, tone="muted", size="small"), gap="hair")
        for name, question in QUESTIONS.items()
    ]


def three_questions(prefix: Sequence[str], next_word: str) -> Shape:
    """The three questions along one model, which continues a prefix, with the other answers beneath."""
    access = mask(np.tri(len(prefix)), rows=prefix, tone="decoder")
    outputs = column(*(features(6, "decoder") for _ in prefix[1:]), features(6, "prediction"))
    target = column(
        token(next_word, tone="ink", style="outline"), token("prediction", tone="prediction"), gap="wide"
    ).pin(arrow("[0]", "[1]", "compare", tone="gradient", dashed=True, head=False))
    here = ("itself and earlier words", "the last one", "the next token")
    elsewhere = ("or all, or another sequence", "or each, or their mean", "or a label")
    lines = [
        _questions(),
        [access.named("access"), outputs.named("outputs"), target.named("target")],
        [
            column(answer, text(others, tone="muted", size="small"), gap="hair")
            for answer, others in zip(here, elsewhere, strict=True)
        ],
    ]
    return (
        grid(lines, gap=("wide", "normal"), rules=[1, 2])
        .pin(
            *(arrow(f"access[{i}]", f"outputs[{i}]", tone="decoder") for i in range(len(prefix))),
            arrow("outputs[-1]", "target[1]", tone="prediction"),
        )
        .described("Access, readout and target of a model that predicts the next word")
    )


def three_answers(tags: Sequence[str], topic: str, translation: Sequence[str]) -> Shape:
    """The same questions, answered along a row each for tagging, classifying and translating."""
    full = mask(np.ones((3, 3)), small=True).caption("full", tone="encoder")
    causal = mask(np.tri(2), tone="decoder", small=True).caption("causal", tone="decoder")
    cross = mask(np.ones((2, 3)), tone="cross", small=True).caption("cross", tone="cross")
    read, unread = features(6, "prediction"), features(6, "decoder")

    def outputs(note: str, *vectors: Shape) -> Shape:
        return column(*vectors, gap="hair").caption(note)

    def target(label: str, note: str) -> Shape:
        return token(label, tone="ink", style="outline").caption(note)

    def task(name: str) -> Shape:
        return text(name, bold=True)

    labels = column(*(text(tag, size="small") for tag in (tags[0], "⋯", tags[-1])), gap="hair", align="left")
    lines: list[Sequence[Shape | None]] = [
        [None, *_questions()],
        [
            task("Tag words"),
            full,
            outputs("every position", read, read, read),
            labels.caption("a label each"),
        ],
        [
            task("Classify"),
            full,
            outputs("their mean, or [CLS]", read, read, read),
            target(topic, "one label"),
        ],
        [
            task("Translate"),
            row(full, causal, cross, gap="snug", align="bottom"),
            outputs("the last target position", unread, read),
            target(translation[1], "the next token"),
        ],
    ]
    paths = [*((f"[2, 2][{i}]", "[2, 3]") for i in range(3)), ("[3, 2][1]", "[3, 3]")]
    whole = grid(lines, gap=("wide", "snug"), align=["left", "center", "center", "center"], rules=[1, 2, 3])
    return whole.pin(
        *(arrow(f"[{line}, 1]", f"[{line}, 2]") for line in (1, 2, 3)),
        *(arrow(f"[1, 2][{i}]", f"[1, 3][{i}]", tone="prediction") for i in range(3)),
        *(arrow(*ends, route="curve", leave="right", enter="left", tone="prediction") for ends in paths),
    ).described("Access, readout and target of tagging, classifying and translating")
