"""Choosing words: a greedy path, a beam's tree and the pool that a word is drawn from."""

from collections.abc import Sequence

from figures.seeds import bar
from figures.word_counts import quiet
from truedeck.draw import (
    Label,
    Shape,
    arrow,
    bars,
    column,
    grid,
    md,
    number,
    outline,
    pad,
    panel,
    row,
    text,
    token,
    tokens,
    tree,
)
from truedeck.models import foundations


def greedy_path(
    prompt: str, path: foundations.Continuation, steps: Sequence[foundations.Distribution]
) -> Shape:
    """The text as it grows, over the choices that each word was the best of."""
    chosen = [token(word, tone="prediction", style="strong") for word in path.words]
    charts = [
        bars(step.probabilities, step.words, tone="prediction", limit=1, digits=4, short=True)
        for step in steps
    ]
    return grid([[token(prompt, tone="decoder"), *chosen], [None, *charts]], gap=("normal", "wide")).pin(
        *(arrow(f"[0, {at}]", f"[0, {at + 1}]") for at in range(len(steps))),
        *(
            arrow(f"[1, {at + 1}]", f"[0, {at + 1}]", "largest", tone="prediction")
            for at in range(len(steps))
        ),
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


def cut_pools(prompts: Sequence[str], pools: Sequence[foundations.Pool], shown: int) -> Shape:
    """Each prompt's likeliest words, on one scale. Those that may be drawn are lit, and outlined."""
    limit = max(pool.original[0] for pool in pools)

    def total(value: float, tone: str) -> Shape:
        return pad(number(value, 3, tone=tone), "tight", "none")

    def chart(prompt: str, pool: foundations.Pool) -> Shape:
        heads = [None, quiet("probability"), quiet("total")]
        lines: list[list[Label | None]] = []
        for at, word in enumerate(pool.words[:shown]):
            kept = bool(pool.kept[at])
            tone = "prediction" if kept else "muted"
            name = pad(text(word, tone=tone, bold=kept), "tight", "none")
            lines.append(
                [
                    name,
                    bar(pool.original[at], limit, tone=tone, digits=3, short=True),
                    total(pool.cumulative[at], tone),
                ]
            )
        more = max(pool.size - shown, 0)
        rest = md("and {more} more", more=more, tone="prediction").shown(more > 0)
        lines.append([None, rest, total(pool.cumulative[pool.size - 1], "prediction").shown(more > 0)])
        table = grid([heads, *lines], gap=("normal", "hair"), align=("right", "left", "right"))
        table = table.pin(outline(f"[1:{min(pool.size, shown + 1) + 1}]"))
        title = md(
            "after **{prompt}**: {kept} kept of {words}", prompt=prompt, kept=pool.size, words=len(pool.words)
        )
        return column(title, table, gap="tight")

    return row(*map(chart, prompts, pools), gap="wide")


def drawn_sentences(sentences: Sequence[str], valid: Sequence[bool]) -> Shape:
    """Sentences in two columns, ticked or crossed."""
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
    return panel(grid(zip(marked[::2], marked[1::2], strict=True), gap=("normal", "tight"), align="left"))


def fan(prompt: str, sentences: Sequence[str]) -> Shape:
    """Several continuations of one prompt."""
    rests = (each.removeprefix(prompt).split() for each in sentences)
    return tree(
        token(prompt, tone="decoder"), *(tokens(rest, tone="prediction", equal=False) for rest in rests)
    )
