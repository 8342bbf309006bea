"""Models of the next word, and how surprised they are."""

from collections.abc import Mapping, Sequence

from figures.seeds import bar, pillar
from figures.word_counts import quiet
from truedeck.draw import (
    Label,
    Shape,
    Span,
    arrow,
    attach,
    bars,
    box,
    column,
    flow,
    grid,
    md,
    number,
    pad,
    panel,
    row,
    span,
    text,
    token,
    vector,
    via,
)
from truedeck.models import Array, foundations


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
        md("÷ {total} = probability", total=after.counts.sum(), size="small"),
    ]
    lines: list[list[Label]] = [
        [
            name,
            bar(count, after.counts.max(), tone="prediction", digits=0, short=True),
            bar(p, 1, tone="prediction", short=True),
        ]
        for name, count, p in zip(after.words, after.counts, after.probabilities, strict=True)
    ]
    return row(corpus, grid([heads, *lines], gap=("normal", "tight"), align=("right", "left", "left")))


def smoothed(
    context: str, rows: Sequence[tuple[Label, foundations.Distribution, Label]], marked: str
) -> Shape:
    """For each (name, probabilities, working): a bar for every word, then how the marked word's came about."""
    words = rows[0][1].words
    tones = ["prediction" if word == marked else "muted" for word in words]
    names = (text(word, tone=tone, bold=word == marked) for word, tone in zip(words, tones, strict=True))
    heads = [md("after **{context}**", context=context, tone="decoder"), *names]
    lines = [
        [name, *(pillar(after[word], 1, tone=tone) for word, tone in zip(words, tones, strict=True)), working]
        for name, after, working in rows
    ]
    return grid(
        [[*heads, md("for **{word}**", word=marked, tone="prediction")], *lines],
        gap=("normal", "tight"),
        rules=range(1, len(rows) + 1),
    )


def probed(models: Mapping[str, Array], probes: Sequence[tuple[str, str]], tones: Sequence[str]) -> Shape:
    """For each model, a bar for the last word of each probe, all on one scale."""
    limit = max(chances.max() for chances in models.values())
    names = [
        column(quiet(prefix.split()[-1]), text(word, tone=tone, bold=True), gap="none")
        for (prefix, word), tone in zip(probes, tones, strict=True)
    ]

    def chart(name: str, chances: Array) -> Shape:
        heights = [
            bars([p], limit=limit, tone=tone, digits=3, chosen=None, upright=True)
            for p, tone in zip(chances, tones, strict=True)
        ]
        return panel(grid([heights, names], gap="tight"), name)

    return row(*map(chart, models, models.values()), gap="snug")


def neural_step(step: foundations.NeuralStep, marked: str, shown: int, twin: tuple[str, Array]) -> Shape:
    """Embed, concatenate, one hidden layer, softmax. `twin` is a word and vector to set beside the last."""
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
        attach(
            row(text("≈", size="large"), vector(twin[1]).caption(twin[0], "top"), gap="snug"),
            "word 1",
            "right",
            gap="snug",
            align="bottom",
        ),
        arrow("hidden", "chances", "linear, softmax", leave="right", enter="bottom"),
    )


def surprise(score: foundations.Perplexity, among: Sequence[str] = ()) -> Shape:
    """Each token's probability and surprise, their mean, and its exponential. `among` draws all the choices."""

    def true(word: str) -> Shape:
        if not among:
            return token(word, tone="decoder")
        choices = (
            box(each, tone="decoder", style="solid", padding="tight")
            if each == word
            else box(each, style="ghost", padding="tight")
            for each in among
        )
        return row(*choices, gap="hair", equal=True)

    heads = [
        quiet("the choices, and the true one" if among else "true token"),
        md("probability $p$", tone="muted", size="small"),
        md("surprise, $-ln p$", tone="muted", size="small"),
    ]
    lines = [
        [true(word), number(p, 3), bar(each, score.surprises.max(), tone="gradient", short=bool(among))]
        for word, p, each in zip(score.tokens, score.probabilities, score.surprises, strict=True)
    ]
    steps = grid(
        [heads, *lines],
        gap=("normal", "normal" if among else "tight"),
        align=("center", "center", "left"),
        equal=True,
    )

    def result(value: float, name: str, tone: str) -> Shape:
        return box(number(value, size="large", bold=True), text(name, size="small"), tone=tone)

    mean, value = (
        result(score.cross_entropy, "cross-entropy", "gradient"),
        result(score.value, "perplexity", "prediction"),
    )
    return flow(
        pad(steps, "snug", "none"), via("mean"), flow(mean, via("exp"), value, down=True).anchored("[0]")
    )


def cut_up(words: foundations.Perplexity, characters: foundations.Perplexity) -> Shape:
    """One sentence as words and as characters, each word over its own letters, with each token's surprise."""
    limit = max(words.surprises.max(), characters.surprises.max())
    *inner, last, _ = map(len, words.tokens)
    widths = [*(length + 1 for length in inner), last, 1]  # A word takes in the space after it.

    def lines(
        name: str, score: foundations.Perplexity, tone: str, spans: Sequence[int]
    ) -> list[list[Label | Span]]:
        heights = (pillar(each, limit, tone=tone, digits=1) for each in score.surprises)
        pieces = (
            box(each, tone=tone, padding="tight", style="soft" if score is words else "none")
            for each in score.tokens
        )
        return [
            [quiet("surprise"), *map(span, heights, spans)],
            [text(name, tone=tone, bold=True), *map(span, pieces, spans)],
        ]

    return grid(
        [
            *lines("words", words, "encoder", widths),
            *lines("characters", characters, "decoder", [1] * len(characters.tokens)),
        ],
        gap="hair",
    )
