"""A decoder alone: each position predicts the token after it."""

from collections.abc import Sequence

from torch import Tensor

from truedeck.models.corpus import END, Sentence
from truedeck.models.decoding import generate
from truedeck.models.layers import SMALL, OutputHead, Pass, Size, Stack
from truedeck.models.model import Model, ids_of, targets_of
from truedeck.models.trace import Generation, LanguageModelTrace
from truedeck.models.vocabulary import Text, Vocabulary, split_words


class LanguageModel(Model[LanguageModelTrace]):
    def __init__(self, vocabulary: Vocabulary, size: Size = SMALL) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.decoder = Stack(vocabulary, size, causal=True)
        self.head = OutputHead(size.width, vocabulary.tokens)

    def forward(self, ids: Tensor) -> Pass[LanguageModelTrace]:
        decoded = self.decoder(ids)  # (B, n, d)
        logits = self.head(decoded.output)  # (B, n, vocabulary)

        def trace() -> LanguageModelTrace:
            prediction = self.head.prediction(decoded.output, logits)
            return LanguageModelTrace(decoded.trace(), prediction)

        return Pass(logits, decoded.weights, trace)

    def examples(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        return [
            ids_of(self.vocabulary, (each.english for each in sentences)),
            targets_of(self.vocabulary, ((*each.english[1:], END) for each in sentences)),
        ]

    def trace(self, prefix: Text) -> LanguageModelTrace:
        return self.run(ids_of(self.vocabulary, [prefix])).trace()

    def generate(self, prefix: Text) -> Generation[LanguageModelTrace]:
        """Continue greedily, until the end token or the last position."""
        return generate(self.trace, self.vocabulary, split_words(prefix), END, len(self.decoder.positions))
