"""The teacher's guide."""

import numpy as np

from truedeck import Guide

from .experiments import cards, language, sequences, words

OPTIONAL = {
    "one-hot-size": "Say the size aloud on the frame before.",
    "embedding-bag": "Needed only by those who will use it in PyTorch.",
    "rare-words": "Do not claim in its place that skip-gram wins.",
    "word-map": "The tables of cosines make the same point.",
    "glove": "Name GloVe as the method that fits counts.",
    "glove-analogy": "Goes with the frame before.",
    "fasttext": "Name FastText as the method that reads spelling.",
    "table-growth": "The zero has already been shown.",
    "perplexities": "The definition and the warning about tokenizers matter more.",
    "learning-curves": "Say that teacher forcing learns sooner.",
    "scheduled-sampling": "Do not claim in its place that it cures exposure bias.",
    "reversal": "Translation is the main result.",
    "top-k": "Explain it from the picture of top-p.",
}


def write(g: Guide) -> None:
    g.text(
        "## Before the lecture\n\n"
        "Students need dot products, matrix products, logarithms, conditional probability and softmax. They "
        "should have seen a small network trained by gradient descent. They need no Hindi, and nothing about "
        "recurrent networks: a GRU appears only as a step from one state to the next.\n\n"
        "Every corpus is a few typed sentences or comes from a small grammar. The results show how the "
        "methods work; they do not rank them for real text. QUESTIONS.md has a question for each frame."
    )
    g.text("## Timing")
    g.outline()
    g.values(window=g.ref("window"), temperature=g.ref("temperature"), k=g.ref("top-k"), p=g.ref("top-p"))
    g.text(
        "The slideshow has sliders for the window (frame {window}), the temperature (frame {temperature}), "
        "k (frame {k}) and p (frame {p}). Ask for a prediction before you move one."
    )
    g.text("## A shorter route\n\nFor about an hour, leave out these frames and ask every second question.")
    g.table(("Frame", "Slide", "If you skip it"), ((g.ref(id), id, why) for id, why in OPTIONAL.items()))
    _surprises(g)
    g.text(
        "## Model cards\n\n"
        "All data are synthetic. Settings were chosen while looking at these scores, so they flatter a little."
    )
    g.table(
        ("Model", "Parameters", "Data", "Measure", "Seeds", "Lowest", "Highest", "Choices"),
        (
            (
                c.model,
                c.parameters,
                c.data,
                c.measure,
                len(c.scores),
                *np.round([min(c.scores), max(c.scores)], 2),
                c.choices,
            )
            for c in cards.model_cards()
        ),
    )


def _surprises(g: Guide) -> None:
    """Each frame that is named here holds the claims behind its entry."""
    cbow, skip = (words.rare_words(method).rare.mean() for method in words.METHODS)
    forced, scheduled, _ = (sequences.feeding(how).after_error.mean() for how in sequences.FEEDINGS)
    dark = language.neural().probes[:, 1]
    g.values(cbow=cbow, skip=skip, forced=forced, scheduled=scheduled, low=dark.min(), high=dark.max())
    g.values(wins=words.glove().queen_first, seeds=len(words.glove().own_kind))
    g.values(reversed=sequences.reversal_bottleneck(True).tokens_right[:, -1].mean())
    frames = ("rare-words", "analogy", "glove-analogy", "dark-cat", "compounding", "scheduled-sampling")
    g.values(**{id.replace("-", "_"): g.ref(id) for id in (*frames, "bottleneck", "reversal", "beam")})
    g.text(
        "## Where the measurements disagree with the usual story\n\n"
        "- **Skip-gram was not better on rare words** (frame {rare_words}). It scores {skip:.0%} and CBOW "
        "{cbow:.0%}, with overlapping seeds. The corpus is tiny and the optimiser is Adam.\n"
        "- **King − man + woman is nearest to king** (frame {analogy}). Queen wins only when the question's "
        "words are left out, and it is king's nearest neighbour without any arithmetic.\n"
        "- **GloVe fails that analogy** (frame {glove_analogy}): queen is first on {wins} of {seeds} seeds. "
        "Most of its counts are 0, and its vectors are narrower than skip-gram's.\n"
        "- **The dark cat depends on the seed** (frame {dark_cat}). It gets from {low:.2f} to {high:.2f}, and "
        "the seed whose layers are drawn is the most generous.\n"
        "- **Scheduled sampling does not cure compounding errors** (frame {scheduled_sampling}). After a "
        "planted error, {scheduled:.0%} of letters are right, against {forced:.0%} with teacher forcing. The "
        "example of frame {compounding} is a chosen worst case.\n"
        "- **The bottleneck is measured at equal, short training** (frame {bottleneck}). It says how readily "
        "each model learns, not how much a vector can hold.\n"
        "- **Attention only delays the fall on reversal** (frame {reversal}). It gets {reversed:.0%} of the "
        "digits of the longest sequences right.\n"
        "- **Beam search wins by design** (frame {beam}). The grammar was written so that greedy loses."
    )
