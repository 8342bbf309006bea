"""Each model's size, data, held-out score and training choices, for the teacher's guide."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from truedeck import computed, models, together
from truedeck.models import corpus, reversal

from . import reversing, trained

CHOICES = (
    "The corpus is synthetic: every sentence of a small grammar, about one in seven held out. Only the "
    "language model has seen the running sentence.",
    "Left alone, models this small put nearly all of a row's attention on one word. The loss therefore "
    "penalises weights above a stated level, which is why many peaks lie just under it. It does not say "
    "which word to read, and no weight is edited afterwards.",
    "Label smoothing keeps probabilities short of 1 and feature values moderate.",
    "Each seed was chosen from at most twelve, by the held-out score and by how clearly the result draws, so "
    "the scores are optimistic. The seeds of the reversal task were not chosen.",
    "In the reversal task both models number the source's positions from its end, which spares them "
    "learning to subtract from the length.",
)
"""What a teacher should know about how the numbers came about, a sentence or two each."""


@dataclass(frozen=True)
class ModelCard:
    name: str
    parameters: int
    examples: int  # training sentences, repeats included
    tested: int  # the sentences that the score is over
    score: float  # from 0 to 1
    measure: str  # what the score is a share of
    choices: str  # steps, seed and loss terms, as a phrase


def _card(
    name: str, model: models.Model[Any], recipe: trained.Recipe, score: float, measure: str, **counts: int
) -> ModelCard:
    choices = (
        f"{recipe.steps} steps of {recipe.batch}, seed {recipe.seed}, label smoothing {recipe.smoothing}, "
        f"attention penalised above {recipe.peak}"
    )
    counts = {"examples": len(corpus.TRAINING), "tested": len(corpus.HELD_OUT)} | counts
    parameters = models.count_parameters(model)
    return ModelCard(name, parameters, score=score, measure=measure, choices=choices, **counts)


def _exact(model: models.Model[Any]) -> float:
    return float(np.mean([decisions.all() for decisions in model.right(corpus.HELD_OUT)]))


@computed
def language_model_card() -> ModelCard:
    model = trained.language_model()
    featured = [corpus.sentence(text) for text in corpus.FEATURED]
    score = float(np.mean([decisions.all() for decisions in model.right(featured)]))
    measure = "featured sentences (seen in training) written from their first word"
    counts = {"examples": len(corpus.LANGUAGE_MODEL_TRAINING), "tested": len(featured)}
    return _card("Language model", model, trained.LANGUAGE_MODEL, score, measure, **counts)


@computed
def tagger_card(causal: bool) -> ModelCard:
    model = trained.tagger(causal)
    score = float(np.concatenate(model.right(corpus.HELD_OUT)).mean())
    return _card("Causal tagger" if causal else "Tagger", model, trained.TAGGER, score, "held-out words")


@computed
def topic_card(readout: models.Readout) -> ModelCard:
    model = trained.topic_classifier(readout)
    name = "Topic classifier, " + ("[CLS]" if readout == "cls" else "mean pooling")
    return _card(name, model, trained.TOPIC[readout], _exact(model), "held-out sentences")


@computed
def fixed_translator_card(design: models.Design) -> ModelCard:
    model = trained.fixed_translator(design)
    name = f"Fixed-context translator, {design}" + (" (two heads)" if design == "prepend" else "")
    return _card(name, model, trained.FIXED_CONTEXT[design], _exact(model), "held-out sentences, exactly")


@computed
def translator_card(heads: int) -> ModelCard:
    model = trained.translator(heads)
    name = "Cross-attention translator, " + ("one head" if heads == 1 else "two heads")
    return _card(name, model, trained.CROSS_ATTENTION[heads], _exact(model), "held-out sentences, exactly")


def _reversal_card(name: str, curves: reversing.Curves) -> ModelCard:
    seeds = ", ".join(map(str, reversing.SEEDS))
    return ModelCard(
        name=f"Reversal, {name}",
        parameters=curves.parameters,
        examples=reversing.STEPS * reversing.BATCH,
        tested=reversal.TEST_SIZE * len(reversal.LENGTHS),
        score=float(curves.exact.mean()),
        measure="fresh sequences, exactly, averaged over lengths and seeds",
        choices=f"{reversing.STEPS} steps of {reversing.BATCH}, seeds {seeds}, width {reversing.WIDTH}",
    )


def model_cards() -> list[ModelCard]:
    """A card for each model, in the order in which the lecture meets them."""
    bottleneck = reversing.bottleneck()
    return [
        language_model_card(),
        *(tagger_card(causal) for causal in (False, True)),
        *(topic_card(readout) for readout in trained.TOPIC),
        *(fixed_translator_card(design) for design in trained.FIXED_CONTEXT),
        _reversal_card("fixed vector", bottleneck.fixed),
        _reversal_card("cross-attention", bottleneck.attention),
        *(translator_card(heads) for heads in trained.CROSS_ATTENTION),
    ]


def train_all() -> None:
    """Train whatever is not cached, on all cores, longest first. Call it once before the slides."""
    # Through the cards, because a cached card is plain data, and a cached model would import torch.
    together(
        partial(fixed_translator_card, "prepend"),
        *(partial(translator_card, heads) for heads in trained.CROSS_ATTENTION),
        *(partial(fixed_translator_card, design) for design in ("add", "concatenate")),
        *(partial(reversing.run, attention, seed) for attention in (True, False) for seed in reversing.SEEDS),
        language_model_card,
        *(partial(topic_card, readout) for readout in trained.TOPIC),
        *(partial(tagger_card, causal) for causal in (False, True)),
    )
