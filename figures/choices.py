"""Choosing words: a greedy path, a beam's tree and the pool that a word is drawn from."""

from collections.abc import Sequence

import numpy as np

from figures.seeds import bar, pillar
from figures.word_counts import quiet
from truedeck.draw import (
    Label,
    Shape,
    axis,
    brace,
    column,
    grid,
    math,
    md,
    number,
    pad,
    panel,
    ribbon,
    row,
    scatter,
    text,
    token,
    tokens,
    tree,
)
from truedeck.models import foundations


def greedy_path(
    prompt: str, path: foundations.Continuation, steps: Sequence[foundations.Distribution]
) -> Shape:
    """From each chosen word, a ribbon to each candidate for the next, as wide as its probability."""

    def candidates(step: foundations.Distribution, chosen: str) -> list[Shape]:
        labels = (md("**{word}** {p:.4f}", word=word, p=step[word]) for word in step.words)
        return [
            token(label, tone="prediction", style="strong")
            if word == chosen
            else token(label, tone="muted", style="ghost")
            for word, label in zip(step.words, labels, strict=True)
        ]

    levels = [
        column(*candidates(step, word), equal=True) for step, word in zip(steps, path.words, strict=True)
    ]
    parts = [token(prompt, tone="decoder"), *(level.anchored("[0]") for level in levels)]
    return row(*parts, gap="wide").pin(
        *(
            ribbon(
                f"[{at}][0]" if at else "[0]",
                f"[{at + 1}][{rank}]",
                p,
                tone="muted" if rank else "prediction",
                leave="right",
                enter="left",
            )
            for at, step in enumerate(steps)
            for rank, p in enumerate(step.probabilities)
        )
    )


def beam_tree(beam: foundations.Beam) -> Shape:
    """Every candidate with its probability so far. Those that were dropped are dashed."""

    def grown(node: Shape, words: tuple[str, ...]) -> Shape:
        level = beam.levels[len(words)] if len(words) < len(beam.levels) else ()
        children = [each for each in level if each.words[:-1] == words]
        return tree(
            node, *((md("× {p:.4f}", p=each.steps[-1]), grown(leaf(each), each.words)) for each in children)
        )

    def leaf(branch: foundations.Branch) -> Shape:
        label = md("{word} **{p:.4f}**", word=branch.words[-1], p=branch.probability)
        if branch.words == beam.best.words[: len(branch.words)]:
            return token(label, tone="cross", style="strong")
        return token(label, tone="prediction") if branch.kept else token(label, tone="muted", style="ghost")

    return grown(token(" ".join(beam.prompt), tone="decoder"), ())


def tempered(pool: foundations.Pool, temperature: float, shown: int) -> Shape:
    """The likeliest words' logits, divided by the temperature, and the softmax of that."""
    heads = [None, quiet("logit"), md("÷ {t}", t=temperature, size="small"), quiet("softmax")]
    logits = np.log(pool.original[:shown])
    lines: list[list[Label | None]] = [
        [
            word,
            number(logit, tone="muted"),
            number(logit / temperature),
            bar(p, 1, tone="prediction"),
        ]
        for word, logit, p in zip(pool.words, logits, pool.probabilities, strict=False)
    ]
    others = md("{count} others", count=len(pool.words) - shown, tone="muted")
    lines.append([others, None, None, bar(pool.probabilities[shown:].sum(), 1, tone="muted")])
    return grid([heads, *lines], gap="snug", align=("right", "right", "right", "left"), rules=[1])


def _kept(prompt: str, pool: foundations.Pool) -> Shape:
    return md(
        "total after **{prompt}**: {kept} kept of {words}",
        prompt=prompt,
        kept=pool.size,
        words=len(pool.words),
    )


def first_few(prompts: Sequence[str], pools: Sequence[foundations.Pool], shown: int) -> Shape:
    """Each prompt's likeliest words, on a scale of its own. Those that may be drawn are lit and braced."""
    lines: list[list[Label | None]] = []
    braces = []
    for prompt, pool in zip(prompts, pools, strict=True):
        tones = ["prediction" if kept else "muted" for kept in pool.kept[:shown]]
        heights = [
            pillar(p, pool.original[0], tone=tone) for p, tone in zip(pool.original, tones, strict=False)
        ]
        names = [text(word, tone=tone) for word, tone in zip(pool.words, tones, strict=False)]
        lines += [[token(prompt, tone="decoder"), *heights], [None, *names]]
        held = md(
            "{kept} kept: {held:.0%}", kept=pool.size, held=pool.cumulative[pool.size - 1], size="small"
        )
        braces.append(brace(f"[{len(lines) - 1}, 1:{pool.size + 1}]", held, tone="prediction"))
        lines.append([pad(held.shown(False), "none", "tight")])
    return grid(lines, gap=("snug", "hair"), align="center").pin(*braces)


def running_totals(prompts: Sequence[str], pools: Sequence[foundations.Pool], p: float, shown: int) -> Shape:
    """Each prompt's probabilities, added up word by word until they reach `p`."""

    def climb(prompt: str, pool: foundations.Pool) -> Shape:
        counts = np.arange(1, shown + 1)
        return scatter(
            np.column_stack([counts, pool.cumulative[:shown]]),
            [pool.words[0], *[""] * (shown - 1)],
            tones=["prediction" if kept else "muted" for kept in pool.kept[:shown]],
            x=axis("number of words, likeliest first", ticks=[1, *counts[4::5]]),
            y=axis(_kept(prompt, pool), limits=(0, 1.05), marks={math("p"): p}),
        )

    return row(*map(climb, prompts, pools))


def drawn_sentences(sentences: Sequence[str], valid: Sequence[bool]) -> Shape:
    """Sentences, ticked or crossed."""
    marked = [
        md(
            "{mark} {sentence}",
            mark="✓" if good else "✗",
            sentence=sentence,
            tone="cross" if good else "gradient",
            size="small",
        )
        for sentence, good in zip(sentences, valid, strict=True)
    ]
    return panel(column(*marked, gap="snug", align="left"), "Sentences drawn")


def fan(prompt: str, sentences: Sequence[str]) -> Shape:
    """Several continuations of one prompt."""
    rests = (each.removeprefix(prompt).split() for each in sentences)
    return tree(
        token(prompt, tone="decoder"), *(tokens(rest, tone="prediction", equal=False) for rest in rests)
    )
