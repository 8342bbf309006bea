"""The three families of transformer side by side, and what a decoder can do alone."""

from collections.abc import Mapping, Sequence

import numpy as np

from truedeck.draw import (
    Shape,
    arrow,
    attach,
    box,
    brace,
    column,
    decoder_portrait,
    encoder_decoder_portrait,
    encoder_portrait,
    flow,
    grid,
    mask,
    math,
    md,
    outline,
    pad,
    panel,
    row,
    span,
    text,
    token,
    tokens,
    via,
)

from .pictograms import centred, features, slot, slots, stack

NAMES = {"encoder": "Encoder-only", "decoder": "Decoder-only", "cross": "Encoder-decoder"}


def _names() -> list[Shape]:
    return [text(name, tone=tone, bold=True) for tone, name in NAMES.items()]


def _notes(*sources: str) -> list[Shape]:
    return [md(source, tone="muted", size="small") for source in sources]


def blank_portraits() -> Shape:
    portraits = [encoder_portrait(), decoder_portrait(), encoder_decoder_portrait(3, 3)]
    roles = _notes("reads a whole input", "writes the next token", "writes while reading a source")
    return grid([portraits, _names(), roles], gap=("wide", "tight"), align="bottom")


def labelled_portraits(source: int) -> Shape:
    """The portraits with their inputs and outputs named, each over what it computes."""

    def indexed(letter: str, count: int) -> list[Shape]:
        return [math(letter + "_{i}", i=i + 1) for i in range(count)]

    portraits = [
        encoder_portrait(indexed("x", source), indexed("e", source)),
        decoder_portrait(indexed("y", 3), math("y_4")),
        encoder_decoder_portrait(indexed("x", 3), indexed("y", 3), math("y_4"), math("E")),
    ]
    gives = [md("one $e_i$ for each $x_i$"), math("p(y_t | y_(<t))"), math("p(y_t | y_(<t), x)")]
    return grid([_names(), portraits, gives], gap=("wide", "normal"), align="bottom", rules=[1])


def _badges() -> list[Shape]:
    encoder, decoder = stack("Encoder", np.ones((3, 3)), "encoder"), stack("Decoder", np.tri(3), "decoder")
    return [encoder, decoder, flow(encoder, decoder, tone="cross")]


def signatures() -> Shape:
    """What goes into each family, and what comes out."""
    encoder, decoder, _ = _badges()
    given, written = slots(3, "encoder").caption("input"), slots(3, "decoder")
    embeddings = slots(3, "encoder", filled=True).caption("embeddings")
    next_token = slot("prediction", filled=True).caption("next token", "right")
    lines: list[Sequence[Shape | None]] = [
        [given, encoder, embeddings, None],
        [None, written.caption("prefix"), decoder, next_token],
        [given, encoder, decoder, next_token],
        [None, None, written.caption("prefix", "left"), None],
    ]
    steps = [
        ("0, 0", "0, 1"),
        ("0, 1", "0, 2"),
        ("1, 1", "1, 2"),
        ("1, 2", "1, 3"),
        ("2, 0", "2, 1"),
        ("2, 2", "2, 3"),
        ("3, 2", "2, 2"),
    ]
    return grid(lines, gap=("wide", "normal"), rules=[1, 2]).pin(
        *(arrow(f"[{start}]", f"[{end}]") for start, end in steps), arrow("[2, 1]", "[2, 2]", tone="cross")
    )


def choice_by_task(labels: Sequence[str], next_words: Sequence[str], translation: Sequence[str]) -> Shape:
    """From the kind of output to the family that gives it most directly."""
    kinds = ("Labels for an input", "More of the same sequence", "A new sequence from a source")
    examples = (labels, next_words, (*translation, "⋯"))
    lines = [
        [
            column(
                text(kind, bold=True),
                tokens(example, tone="prediction", equal=False),
                gap="tight",
                align="left",
            ).anchored("[1]"),
            badge,
        ]
        for kind, example, badge in zip(kinds, examples, _badges(), strict=True)
    ]
    choices = grid(lines, gap=("wide", "normal"), align="left").named("choices")
    question = box(
        text("What must", bold=True), text("come out?", bold=True), tone="prediction", style="strong"
    )
    return row(question.named("question"), choices, gap="wide").pin(
        *(
            arrow(
                "question", f"choices[{i}, 0]", route="curve", leave="right", enter="left", tone="prediction"
            )
            for i in range(3)
        ),
        *(arrow(f"choices[{i}, 0]", f"choices[{i}, 1]") for i in range(3)),
    )


def prefix_to_token(prefix: Sequence[str], word: str) -> Shape:
    return flow(
        tokens(prefix, tone="decoder").caption("in: a prefix"),
        box(text("Decoder", bold=True), mask(np.tri(len(prefix)), tone="decoder"), tone="decoder"),
        token(word, tone="prediction", style="strong").caption("out: the next token"),
    )


def decoder_in_detail(prefix: Sequence[str], word: str) -> Shape:
    """The portrait, the same model opened up, and its mask with words on both axes."""
    count, tone = len(prefix), "decoder"
    vectors = [features(3, tone)] * count
    read, attend, given = _notes("to head", "attention", "input $e_i$")
    lines: list[Sequence[Shape | None]] = [
        [*vectors[1:], features(3, "prediction"), read],
        [token("MLP", tone=tone)] * count,
        vectors,
        [*[None] * count, attend],
        [*vectors, given],
    ]
    inside = grid(lines, gap=("tight", "normal"), align=[*centred(count), "left"]).pin(
        *(
            arrow(f"[{level + 1}, {i}]", f"[{level}, {i}]", tone=tone)
            for level in (0, 1)
            for i in range(count)
        ),
        *(
            arrow(
                f"[4, {j}]", f"[2, {i}]", route="straight", leave="top", enter="bottom", tone=tone, head=False
            )
            for i, j in np.argwhere(np.tri(count))
        ),
    )
    block = panel(inside, md("Inside: $L$ such blocks"), tone=tone)
    permitted = mask(np.tri(count), rows=prefix, columns=prefix, tone=tone).caption("rows read columns")
    return row(pad(decoder_portrait(prefix, word), "none"), block, permitted)


def completion_loop(prose: Sequence[str], code: Sequence[str], supplied: int) -> Shape:
    """Two strips of one length, above and below the loop that extends both."""
    count = len(prose)

    def strip(words: Sequence[str]) -> list[Shape]:
        known = [
            token(word, tone="decoder" if i < supplied else "prediction") for i, word in enumerate(words)
        ]
        return [*known, token("?", tone="prediction", style="ghost")]

    model = stack("Causal transformer", np.tri(3), "decoder").named("model")
    strips = grid(
        [strip(prose), [span(model, count)], strip(code)], gap=("none", "normal"), equal=True
    ).named("strips")
    strips = strips.pin(
        *(
            attach(text(name, bold=True), f"[{line}, 0]", "left", gap="snug")
            for line, name in ((0, "Text"), (2, "Code"))
        ),
        *(arrow(f"[{line}, {i}]", "model", tone="decoder") for line in (0, 2) for i in range(count)),
        brace(f"[0, 0:{supplied}]", "supplied", "top", tone="decoder"),
        brace(f"[0, {supplied}:{count}]", "appended so far", "top", tone="prediction"),
    )
    head = box("vocabulary", "head", tone="prediction", style="strong").named("head")
    return flow(strips.anchored("model"), via(md("last $e_i$"), tone="decoder"), head).pin(
        arrow(
            "head",
            "strips[0, -1]",
            "append",
            leave="top",
            enter="right",
            tone="prediction",
            label_side="right",
        ),
        arrow(
            "head",
            "strips[2, -1]",
            "append",
            leave="bottom",
            enter="right",
            tone="prediction",
            label_side="right",
        ),
    )


def prompts(tasks: Mapping[str, tuple[str, str, str]]) -> Shape:
    """Each task as one sequence of instruction, source and reply, beside the mask that they share."""
    strips = [
        row(
            token(ask, tone="decoder", style="outline"),
            token(source, tone="decoder"),
            token(reply, tone="prediction"),
            gap="none",
        ).heading(name)
        for name, (ask, source, reply) in tasks.items()
    ]
    strips[-1] = strips[-1].pin(
        brace("[0:2]", "prompt", tone="decoder"), brace("[2]", "reply", tone="prediction")
    )
    permitted = mask(np.tri(6), tone="decoder").pin(
        outline("[4:6, 0:4]"),
        brace("[0, 0:4]", "prompt", "top", tone="decoder"),
        brace("[0, 4:6]", "reply", "top", tone="prediction"),
    )
    return row(column(*strips, align="left"), permitted.caption("reply reads prompt", tone="prediction"))
