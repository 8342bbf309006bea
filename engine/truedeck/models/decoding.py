"""Generation, written against a function from a prefix to the next token's logits."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from truedeck.models.trace import Array, Generation, LanguageModelTrace, TranslatorTrace, Words
from truedeck.models.vocabulary import Vocabulary

NextLogits = Callable[[Sequence[int]], Array]
"""The IDs so far → one logit for each entry of the vocabulary."""

Step = TypeVar("Step", bound=LanguageModelTrace | TranslatorTrace)


def greedy(next_logits: NextLogits, prefix: Sequence[int], *, end: int | None, limit: int) -> list[int]:
    """The IDs that follow `prefix`, the likeliest each time: at most `limit`, up to and including `end`."""
    chosen: list[int] = []
    while len(chosen) < limit and end not in chosen[-1:]:
        chosen.append(int(next_logits([*prefix, *chosen]).argmax()))
    return chosen


def generate(
    trace: Callable[[Words], Step], vocabulary: Vocabulary, prefix: Words, end: str, longest: int
) -> Generation[Step]:
    """Decode greedily while the prefix has at most `longest` tokens, keeping each step's trace."""
    steps: list[Step] = []

    def next_logits(ids: Sequence[int]) -> Array:
        steps.append(trace(vocabulary.decode(ids)))
        logits: Array = steps[-1].prediction.logits[-1]
        return logits

    limit = max(1, longest + 1 - len(prefix))  # a prefix that is too long gets the model's own error
    ids = greedy(next_logits, vocabulary.encode(prefix), end=vocabulary.id(end), limit=limit)
    return Generation(vocabulary.decode(ids), tuple(steps))
