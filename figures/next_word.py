"""Models of the next word, and how surprised they are."""

from collections.abc import Sequence

from figures.seeds import bar
from figures.word_counts import quiet
from truedeck.draw import (
    Label,
    Shape,
    arrow,
    bars,
    box,
    column,
    flow,
    grid,
    md,
    number,
    pad,
    row,
    text,
    token,
    vector,
    via,
)
from truedeck.models import foundations


def tally(sentences: Sequence[str], after: foundations.Counted) -> Shape:
    """A corpus with one word's followers marked, their counts, and the probabilities that these give."""
    (word,) = after.context

    def marked(words: Sequence[str]) -> list[Shape]:
        return [
            token(
                each,
                tone="decoder" if each == word else "prediction" if before == word else "muted",
                style="soft" if word in (each, before) else "ghost",
            )
            for before, each in zip([None, *words], words, strict=False)
        ]

    corpus = grid((marked(each.split()) for each in sentences), gap="tight", equal=True)
    heads = [
        None,
        md("after **{word}**", word=word, size="small"),
        md("÷ {total}", total=after.counts.sum(), size="small"),
    ]
    lines: list[list[Label]] = [
        [
            name,
            bar(count, after.counts.max(), tone="decoder", digits=0, short=True),
            bar(p, 1, tone="prediction", short=True),
        ]
        for name, count, p in zip(after.words, after.counts, after.probabilities, strict=True)
    ]
    return row(
        corpus, grid([heads, *lines], gap=("snug", "tight"), align=("right", "left", "left")), gap="wide"
    )


def neural_step(step: foundations.NeuralStep, marked: str, shown: int) -> Shape:
    """Embed, concatenate, one hidden layer, softmax."""
    embedded = [
        flow(token(word, tone="decoder"), via("embed"), vector(embedding).named(f"word {at}"), down=True)
        for at, (word, embedding) in enumerate(zip(step.context, step.embeddings, strict=True))
    ]
    joined = vector(step.joined).caption("concatenate", "left").named("joined")
    hidden = vector(step.hidden, small=True).caption("hidden layer")
    layers = column(row(*embedded), flow(joined, via("linear, ReLU"), hidden.named("hidden"), down=True))
    chances = bars(
        step.probabilities,
        step.words,
        top=shown,
        chosen=step.words.index(marked),
        tone="prediction",
        short=True,
    )
    width = step.embeddings.shape[1]
    return row(layers, chances.named("chances"), gap="wide", align="top").pin(
        *(
            arrow(
                f"word {at}",
                f"joined[0, {at * width}:{(at + 1) * width}]",
                route="curve",
                leave="bottom",
                enter="top",
            )
            for at in range(len(step.context))
        ),
        arrow("hidden", "chances", "linear, softmax", leave="right", enter="bottom"),
    )


def surprise(score: foundations.Perplexity) -> Shape:
    """Each token's probability and surprise, their mean, and its exponential."""
    heads = [
        quiet("true token"),
        md("probability $p$", tone="muted", size="small"),
        md("surprise, $-ln p$", tone="muted", size="small"),
    ]
    lines = [
        [token(word, tone="decoder"), number(p, 3), bar(each, score.surprises.max(), tone="gradient")]
        for word, p, each in zip(score.tokens, score.probabilities, score.surprises, strict=True)
    ]
    steps = grid([heads, *lines], gap=("snug", "tight"), align=("center", "center", "left"), equal=True)

    def result(value: float, name: str, tone: str) -> Shape:
        return box(number(value, size="large", bold=True), text(name, size="small"), tone=tone)

    mean, value = (
        result(score.cross_entropy, "cross-entropy", "gradient"),
        result(score.value, "perplexity", "prediction"),
    )
    return flow(
        pad(steps, "snug", "none"), via("mean"), flow(mean, via("exp"), value, down=True).anchored("[0]")
    )


def cut_up(score: foundations.Perplexity, tone: str, limit: float) -> Shape:
    """A sentence as a tokenizer cuts it, under the surprise of each token."""
    heights = [
        bars([each], upright=True, short=True, limit=limit, tone=tone, chosen=None, digits=1)
        for each in score.surprises
    ]
    return grid(
        [heights, [box(each, tone=tone, padding="tight") for each in score.tokens]], gap="hair"
    ).anchored("[1]")
