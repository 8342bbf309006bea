"""What the transformer models share: their loss, and how they are fitted, scored and traced."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Generic

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from truedeck.models.corpus import Sentence
from truedeck.models.layers import Pass
from truedeck.models.trace import Array, Part
from truedeck.models.training import minibatch, reproducible, train
from truedeck.models.vocabulary import Text, Vocabulary

NO_TARGET = -100
"""Marks padding among targets; `cross_entropy` skips it."""


def ids_of(vocabulary: Vocabulary, texts: Iterable[Text]) -> Tensor:
    return torch.from_numpy(vocabulary.batch(texts))


def targets_of(vocabulary: Vocabulary, texts: Iterable[Text]) -> Tensor:
    ids = ids_of(vocabulary, texts)
    return ids.masked_fill(ids == 0, NO_TARGET)


class Model(nn.Module, ABC, Generic[Part]):
    """`forward` takes batches of IDs and gives a `Pass` whose output is logits: (B, decisions, labels)."""

    @abstractmethod
    def examples(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        """The arguments of `forward`, then the targets (B, decisions)."""

    def loss(self, *examples: Tensor, smoothing: float = 0.0, peak: float = 1.0) -> Tensor:
        """Cross-entropy with label `smoothing`, plus the squared excess of attention weights over `peak`.

        Left alone, a small model drives one weight of each row to 1, which leaves no mixture to look at.
        """
        *inputs, targets = examples
        result: Pass[Part] = self(*inputs)
        loss = cross_entropy(result.output.flatten(0, 1), targets.flatten(), label_smoothing=smoothing)
        if peak < 1:
            weights = torch.cat([each.flatten() for each in result.weights])
            loss = loss + 10 * (weights - peak).relu().square().sum() / targets.numel()
        return loss

    def fit(
        self,
        sentences: Sequence[Sentence],
        *,
        steps: int,
        batch: int = 64,
        rate: float = 0.02,
        decay: float = 0.1,
        smoothing: float = 0.0,
        peak: float = 1.0,
    ) -> Array:
        """Train on random batches of these sentences. Returns each step's loss."""
        if not sentences:
            raise ValueError("There are no sentences to train on. Pass some, such as corpus.TRAINING.")
        examples = self.examples(sentences)

        def loss(_: int) -> Tensor:
            return self.loss(*minibatch(batch, *examples), smoothing=smoothing, peak=peak)

        return train(self, loss, steps=steps, rate=rate, decay=decay)

    def run(self, *inputs: Tensor) -> Pass[Part]:
        """A forward pass without gradients."""
        with reproducible(), torch.no_grad():
            result: Pass[Part] = self(*inputs)
        return result

    def right(self, sentences: Sequence[Sentence]) -> list[NDArray[np.bool_]]:
        """For each sentence, whether each decision is right, given the true prefix where there is one.

        Greedy decoding gives a sentence exactly when all its decisions are right.
        """
        *inputs, targets = self.examples(sentences)
        hits = self.run(*inputs).output.argmax(-1) == targets
        return [row[wanted].numpy() for row, wanted in zip(hits, targets != NO_TARGET, strict=True)]
