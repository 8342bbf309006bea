"""Text as counts: one-hot vectors, bags of words, TF-IDF and bags of embeddings."""

from itertools import combinations, pairwise

import numpy as np

from figures.seeds import bar
from truedeck.draw import (
    Label,
    Shape,
    attach,
    bars,
    brace,
    column,
    flow,
    grid,
    mask,
    matrix,
    md,
    number,
    outline,
    ribbon,
    row,
    text,
    token,
    vector,
    via,
)
from truedeck.models import foundations

_THREAD = 0.25
"""The weight of a ribbon that stands for one word."""


def quiet(label: str) -> Shape:
    """The head of a column or row."""
    return text(label, tone="muted", size="small")


def one_hot_pairs(words: foundations.WordVectors) -> Shape:
    """Every pair of words, with the products that make its cosine."""

    def pair(a: str, b: str) -> Shape:
        lines: list[list[Label]] = [
            [token(word), matrix(words[word], digits=0, tone="encoder")] for word in (a, b)
        ]
        products = matrix(words[a] * words[b], digits=0, shade=False, tone="muted")
        cosine = md("cosine **{cosine:.0f}**", cosine=words.cosine(a, b), tone="prediction", size="large")
        return flow(
            grid([*lines, ["×", products]], gap="snug", rules=[2], equal=True).anchored("[2, 1]"),
            via("add up"),
            cosine,
            down=True,
        )

    return row(*(pair(a, b) for a, b in combinations(words.words, 2)))


def one_hot_table(words: int) -> Shape:
    """The corners of a whole vocabulary's one-hot vectors."""
    corners = matrix(np.eye(9), digits=0, tone="encoder", show=(6, 6)).named("table")
    return column(corners).pin(
        brace("table", md("{words:,} numbers per word", words=words), "top"),
        brace("table", md("{words:,}\\\nwords", words=words), "left"),
    )


def counted(bag: foundations.BagOfWords, document: int = 0, tone: str = "encoder") -> Shape:
    """Each word of a document falls into its own column."""
    words = bag.documents[document]
    counts = matrix(bag.counts[document], digits=0, tone=tone, limit=max(2, bag.counts.max())).named("bag")
    sentence = row(*(token(word, tone=tone) for word in words), equal=True).named("words")
    return column(sentence, counts, gap="wide").pin(
        *(attach(word, f"bag[0, {at}]") for at, word in enumerate(bag.words)),
        *(
            ribbon(
                f"words[{at}]", f"bag[0, {bag.column(word)}]", _THREAD, tone=tone, leave="bottom", enter="top"
            )
            for at, word in enumerate(words)
        ),
    )


def same_bag(bag: foundations.BagOfWords) -> Shape:
    """Two sentences side by side, each over its counts."""
    first, second = (counted(bag, at, tone) for at, tone in enumerate(("encoder", "decoder")))
    return row(first.anchored("bag[0]"), "=", second.anchored("bag[0]"))


def weighted_words(table: foundations.TfIdf) -> Shape:
    """The first document's words: each count, times its rarity among the documents."""
    heads: list[Label | None] = [None, quiet("count, TF"), quiet("in documents, DF")]
    lines = [[*heads, quiet("ln(N / DF)"), quiet("TF-IDF")]]
    for j in np.flatnonzero(table.counts[0]):
        lines.append(
            [
                table.words[j],
                bar(table.counts[0, j], table.counts.max(), tone="encoder", digits=0, short=True),
                mask(table.counts[None, :, j] > 0),
                md("× {idf:.2f} =", idf=table.idf[j]),
                bar(table.weights[0, j], table.weights.max(), tone="prediction", short=True),
            ]
        )
    documents = [
        md("**{at}** {words}", at=at, words=words, size="small", tone="muted" if at > 1 else "encoder")
        for at, words in enumerate(table.documents, 1)
    ]
    half = len(documents) // 2
    return column(
        grid(zip(documents[:half], documents[half:], strict=True), gap=("normal", "hair"), align="left"),
        grid(lines, gap=("normal", "tight"), align=("right", "left", "center", "center", "left")),
    )


def table_lookup(table: foundations.WordVectors, lookup: foundations.Lookup) -> Shape:
    limit = np.abs(table.table).max()
    hot = matrix(lookup.one_hot[:, None], rows=table.words, digits=0, tone="encoder")
    return row(
        hot.caption("one-hot").named("hot").anchored(f"[{lookup.row}]"),
        "×",
        matrix(table.table).caption("embedding table").named("table").anchored(f"[{lookup.row}]"),
        "=",
        matrix(lookup.product, limit=limit).caption(md("the vector of **{word}**", word=lookup.word)),
        gap="snug",
    ).pin(outline(f"hot[{lookup.row}]"), outline(f"table[{lookup.row}]"))


def ragged_batch(batch: foundations.BagTrace) -> Shape:
    """Documents end to end, each word's embedding, each document's mean and its topic."""
    bags = list(pairwise([*batch.offsets.tolist(), len(batch.tokens)]))
    places = [
        number(at, 0, bold=at in batch.offsets, tone="prediction" if at in batch.offsets else "muted")
        for at in range(len(batch.tokens))
    ]
    results = [
        flow(
            vector(mean).caption("mean", "left"),
            bars(chances, batch.labels, tone="prediction", limit=1, short=True),
            down=True,
        ).named(f"result {at}")
        for at, (mean, chances) in enumerate(zip(batch.means, batch.probabilities, strict=True))
    ]
    flat = grid([places, map(token, batch.tokens), map(vector, batch.embeddings)], gap="tight", equal=True)
    return column(flat.named("flat"), row(*results, gap="wide"), gap="wide").pin(
        *(
            ribbon(
                f"flat[2, {at}]",
                f"result {bag}[0]",
                1 / (end - start),
                tone="encoder",
                leave="bottom",
                enter="top",
            )
            for bag, (start, end) in enumerate(bags)
            for at in range(start, end)
        )
    )
