"""The two translators on the reversal task."""

import torch
from torch import Tensor

from truedeck.models import reversal
from truedeck.models.layers import Size
from truedeck.models.trace import Array
from truedeck.models.training import train
from truedeck.models.translators import CrossAttentionTranslator, FixedContextTranslator


class Reverser:
    """A translator from digits to digits: by cross-attention, or by one vector added to each embedding.

    Both number the source's positions from its end. Numbered from the start, the position to read
    depends on the length, and learning that subtraction takes more steps than the rest of the task.
    """

    def __init__(self, *, attention: bool, width: int = 16) -> None:
        digits = reversal.VOCABULARY
        size = Size(width=width, hidden=3 * width // 2, positions=max(reversal.LENGTHS))
        self.model = (
            CrossAttentionTranslator(digits, digits, size)
            if attention
            else FixedContextTranslator(digits, digits, "add", size)
        )

    @staticmethod
    def _tensors(batch: reversal.Batch) -> list[Tensor]:
        source, inputs, targets = map(torch.from_numpy, batch)
        return [source.flip(1), inputs, targets]  # without a mask, only the positions tell the order

    def fit(self, batches: list[reversal.Batch], rate: float) -> Array:
        """One step on each batch. Returns each step's loss."""
        examples = [self._tensors(batch) for batch in batches]
        return train(self.model, lambda step: self.model.loss(*examples[step]), steps=len(batches), rate=rate)

    def accuracy_by_length(self) -> tuple[Array, Array]:
        """The shares of right tokens (each given the true prefix) and of wholly right sequences."""
        return reversal.accuracy_by_length(
            lambda batch: self.model.run(*self._tensors(batch)[:2]).output.argmax(-1).numpy()
        )
