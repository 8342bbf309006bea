"""Access, readout and target: asked at the start of the lecture, and answered at its end."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from truedeck.draw import (
    Shape,
    arrow,
    column,
    grid,
    mask,
    md,
    row,
    text,
    token,
)

from .pictograms import features, pooling, reading

QUESTIONS = {
    "Access": "Who may read whom?",
    "Readout": "Which outputs are read?",
    "Target": "What should come out?",
}


def _questions(align: Literal["left", "center"]) -> list[Shape]:
    return [
        column(text(name, bold=True), text(question, tone="muted", size="small"), gap="hair", align=align)
        for name, question in QUESTIONS.items()
    ]


def three_questions(prefix: Sequence[str], next_word: str) -> Shape:
    """The three questions along one model, which continues a prefix, with the other answers beneath."""
    access = mask(np.tri(len(prefix)), rows=prefix, tone="decoder")
    outputs = column(*(features(6, "decoder") for _ in prefix[1:]), features(6, "prediction"), gap="snug")
    target = column(
        token("prediction", tone="prediction"), token(next_word, tone="ink", style="outline"), gap="wide"
    ).pin(arrow("[0]", "[1]", "compare", tone="gradient", dashed=True, head=False))
    here = ("itself and earlier words", "the last one", "the next token")
    elsewhere = ("or all, or another sequence", "or each, or their mean", "or a label")
    lines = [
        _questions("center"),
        [access.named("access"), outputs.named("outputs"), target.named("target")],
        [
            column(answer, text(others, tone="muted", size="small"), gap="hair")
            for answer, others in zip(here, elsewhere, strict=True)
        ],
    ]
    return (
        grid(lines, gap=("wide", "normal"), rules=[1, 2])
        .pin(
            *(
                arrow(
                    f"access[{i}]",
                    f"outputs[{i}]",
                    tone="decoder",
                    route="curve",
                    leave="right",
                    enter="left",
                )
                for i in range(len(prefix))
            ),
            arrow("outputs[-1]", "target[0]", route="curve", leave="right", enter="left", tone="prediction"),
        )
        .described("Access, readout and target of a model that predicts the next word")
    )


def three_answers(tags: Sequence[str], topic: str, translation: Sequence[str]) -> Shape:
    """The same questions, answered for tagging, classifying and translating."""
    full = mask(np.ones((3, 3)), small=True)
    causal, cross = (
        mask(np.tri(2), tone="decoder", small=True),
        mask(np.ones((2, 3)), tone="cross", small=True),
    )
    access, readout, target = _questions("left")
    lines: list[Sequence[Shape | None]] = [
        [None, *(text(task, bold=True) for task in ("Tag each word", "Classify the sentence", "Translate"))],
        [
            access,
            full.caption("full"),
            full.caption("full"),
            row(
                full.caption("full"),
                causal.caption("causal"),
                cross.caption("cross"),
                gap="snug",
                align="bottom",
            ),
        ],
        [
            readout,
            reading(3, range(3), "encoder").caption("every position"),
            pooling(3, "encoder").caption("the mean, or [CLS]"),
            reading(2, [1], "decoder").caption("the last target position"),
        ],
        [
            target,
            row(token(tags[0], tone="prediction"), "⋯", token(tags[-1], tone="prediction"), gap="tight"),
            token(topic, tone="prediction"),
            row(
                token(translation[1], tone="prediction"),
                md("after {word}", word=translation[0], tone="muted", size="small"),
                gap="tight",
            ),
        ],
    ]
    whole = grid(lines, align=["left", "center", "center", "center"], rules=[1, 2, 3])
    return whole.described("Access, readout and target of tagging, classifying and translating")
