"""An encoder with a classifier: one label for each word, or one for the sentence."""

from collections.abc import Sequence
from typing import get_args

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from truedeck.models.corpus import CLS, TAGS, TOPICS, Sentence
from truedeck.models.layers import SMALL, Linear, Pass, Size, Stack, mean_pool
from truedeck.models.model import NO_TARGET, Model, ids_of
from truedeck.models.trace import Readout, TaggerTrace, TopicTrace, Words
from truedeck.models.training import numpy_of
from truedeck.models.vocabulary import Text, Vocabulary, split_words


class Tagger(Model[TaggerTrace]):
    """zᵢ = eᵢ · W + b, with one W for all positions. With `causal`, no word sees those after it."""

    def __init__(
        self, vocabulary: Vocabulary, size: Size = SMALL, *, causal: bool = False, labels: Words = TAGS
    ) -> None:
        super().__init__()
        self.vocabulary, self.labels = vocabulary, labels
        self.encoder = Stack(vocabulary, size, causal=causal)
        self.head = Linear(size.width, len(labels))

    def forward(self, ids: Tensor) -> Pass[TaggerTrace]:
        encoded = self.encoder(ids)  # (B, n, d)
        logits = self.head(encoded.output)  # (B, n, labels)
        return Pass(
            logits,
            encoded.weights,
            lambda: TaggerTrace(encoded.trace(), self.head.prediction(encoded.output, logits, self.labels)),
        )

    def examples(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        tags = [torch.tensor([self.labels.index(tag) for tag in each.tags]) for each in sentences]
        return [
            ids_of(self.vocabulary, (each.english for each in sentences)),
            pad_sequence(tags, batch_first=True, padding_value=NO_TARGET),
        ]

    def trace(self, text: Text) -> TaggerTrace:
        return self.run(ids_of(self.vocabulary, [text])).trace()


class TopicClassifier(Model[TopicTrace]):
    """Reads one vector from the encoder, the mean or the updated [CLS], and classifies it: d → 6 → labels."""

    def __init__(
        self, vocabulary: Vocabulary, readout: Readout, size: Size = SMALL, *, labels: Words = TOPICS
    ) -> None:
        super().__init__()
        if readout not in get_args(Readout):
            raise ValueError(f"There is no readout {readout!r}. Choose from {get_args(Readout)}.")
        self.vocabulary, self.readout, self.labels = vocabulary, readout, labels
        self.encoder = Stack(vocabulary, size, causal=False)
        self.hidden = Linear(size.width, 6)
        self.head = Linear(6, len(labels))

    def forward(self, ids: Tensor) -> Pass[TopicTrace]:
        encoded = self.encoder(ids)  # (B, n, d)
        e = encoded.output[:, :1] if self.readout == "cls" else mean_pool(encoded.output, ids != 0)
        hidden = self.hidden(e).relu()  # (B, 1, 6)
        logits = self.head(hidden)  # (B, 1, labels)

        def trace() -> TopicTrace:
            readout, W_1, b_1, units = map(numpy_of, (e[0, 0], self.hidden.W, self.hidden.b, hidden[0, 0]))
            prediction = self.head.prediction(hidden, logits, self.labels)
            return TopicTrace(encoded.trace(), readout, W_1, b_1, units, prediction)

        return Pass(logits, encoded.weights, trace)

    def ids(self, texts: Sequence[Text]) -> Tensor:
        first = (CLS,) if self.readout == "cls" else ()
        return ids_of(self.vocabulary, (first + split_words(text) for text in texts))

    def examples(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        topics = torch.tensor([[self.labels.index(each.topic)] for each in sentences])
        return [self.ids([each.english for each in sentences]), topics]

    def trace(self, text: Text) -> TopicTrace:
        return self.run(self.ids([text])).trace()
