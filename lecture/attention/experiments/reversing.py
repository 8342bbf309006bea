"""One fixed vector against cross-attention, at writing digits backwards."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from truedeck import computed, models
from truedeck.models import reversal

SEEDS = (0, 1, 2)
STEPS, BATCH, RATE, WIDTH = 300, 24, 0.02, 16


@dataclass(frozen=True)
class Run:
    tokens: models.Array
    exact: models.Array
    parameters: int


@computed
def run(attention: bool, seed: int) -> Run:
    with models.reproducible(seed):
        reverser = models.Reverser(attention=attention, width=WIDTH)
        reverser.fit(reversal.training_batches(STEPS, BATCH, seed), RATE)
    return Run(*reverser.accuracy_by_length(), models.count_parameters(reverser.model))


@dataclass(frozen=True)
class Curves:
    """Accuracy from 0 to 1 on 200 fresh sequences of each length. Both arrays are (seeds, lengths)."""

    tokens: models.Array  # right digits, each given the true digits before it; chance is 0.1
    exact: models.Array  # wholly right sequences
    parameters: int


@dataclass(frozen=True)
class Bottleneck:
    fixed: Curves
    attention: Curves
    lengths: tuple[int, ...] = reversal.LENGTHS
    seeds: tuple[int, ...] = SEEDS
    steps: int = STEPS
    batch: int = BATCH
    width: int = WIDTH


def _curves(attention: bool) -> Curves:
    runs = [run(attention, seed) for seed in SEEDS]
    tokens, exact = np.array([each.tokens for each in runs]), np.array([each.exact for each in runs])
    return Curves(tokens, exact, runs[0].parameters)


def bottleneck() -> Bottleneck:
    """Accuracy against length for each seed (frame 56).

    Both designs get the same width, steps and batches; cross-attention has its four matrices more. The
    curves show what this budget reaches, and no limit on what one vector could hold.
    """
    return Bottleneck(fixed=_curves(False), attention=_curves(True))
