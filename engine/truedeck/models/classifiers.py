"""An encoder with a classifier: one label for each word, or one for the sentence."""

from collections.abc import Sequence
from copy import deepcopy
from typing import get_args

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from truedeck.models.corpus import CLS, TAGS, TOPICS, Sentence
from truedeck.models.layers import SMALL, Linear, OutputHead, Pass, Size, Stack, mean_pool
from truedeck.models.model import NO_TARGET, Model, ids_of
from truedeck.models.trace import Readout, RowUpdate, TaggerTrace, TopicTrace, Words
from truedeck.models.training import numpy_of, reproducible
from truedeck.models.vocabulary import Text, Vocabulary, split_words


class Tagger(Model[TaggerTrace]):
    """zᵢ = eᵢ · W + b, with one W for all positions. With `causal`, no word sees those after it."""

    def __init__(
        self, vocabulary: Vocabulary, size: Size = SMALL, *, causal: bool = False, labels: Words = TAGS
    ) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.encoder = Stack(vocabulary, size, causal=causal)
        self.head = OutputHead(size.width, labels)

    def forward(self, ids: Tensor) -> Pass[TaggerTrace]:
        encoded = self.encoder(ids)  # (B, n, d)
        logits = self.head(encoded.output)  # (B, n, labels)
        return Pass(
            logits,
            encoded.weights,
            lambda: TaggerTrace(encoded.trace(), self.head.prediction(encoded.output, logits)),
        )

    def examples(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        tags = [torch.tensor([self.head.labels.index(tag) for tag in each.tags]) for each in sentences]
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
        self.vocabulary, self.readout = vocabulary, readout
        self.encoder = Stack(vocabulary, size, causal=False)
        self.hidden = Linear(size.width, 6)
        self.head = OutputHead(6, labels)

    def forward(self, ids: Tensor) -> Pass[TopicTrace]:
        encoded = self.encoder(ids)  # (B, n, d)
        e = encoded.output[:, :1] if self.readout == "cls" else mean_pool(encoded.output, ids != 0)
        hidden = self.hidden(e).relu()  # (B, 1, 6)
        logits = self.head(hidden)  # (B, 1, labels)

        def trace() -> TopicTrace:
            readout, W_1, b_1, units = map(numpy_of, (e[0, 0], self.hidden.W, self.hidden.b, hidden[0, 0]))
            prediction = self.head.prediction(hidden, logits)
            return TopicTrace(encoded.trace(), readout, W_1, b_1, units, prediction)

        return Pass(logits, encoded.weights, trace)

    def ids(self, texts: Sequence[Text]) -> Tensor:
        first = (CLS,) if self.readout == "cls" else ()
        return ids_of(self.vocabulary, (first + split_words(text) for text in texts))

    def examples(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        topics = torch.tensor([[self.head.labels.index(each.topic)] for each in sentences])
        return [self.ids([each.english for each in sentences]), topics]

    def trace(self, text: Text) -> TopicTrace:
        return self.run(self.ids([text])).trace()

    def cls_step(self, sentence: Sentence, rate: float) -> RowUpdate:
        """What one step of gradient descent on this sentence does to the [CLS] row. It moves a copy."""
        if self.readout != "cls":
            raise ValueError('This classifier never reads [CLS]. Make one with the readout "cls".')
        model, row, example = deepcopy(self), self.vocabulary.id(CLS), self.examples([sentence])
        with reproducible(), torch.enable_grad():
            loss = model.loss(*example)
            names, parameters = zip(*model.named_parameters(), strict=True)
            gradients = torch.autograd.grad(loss, parameters)
            for parameter, gradient in zip(parameters, gradients, strict=True):
                parameter.data -= rate * gradient
            return RowUpdate(
                before=numpy_of(self.encoder.table[row]),
                gradient=numpy_of(gradients[names.index("encoder.table")][row]),
                rate=rate,
                after=numpy_of(model.encoder.table[row]),
                loss_before=loss.item(),
                loss_after=model.loss(*example).item(),
            )
