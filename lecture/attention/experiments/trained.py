"""How each model is trained. These functions return torch models, so slides do not call them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar

from truedeck import computed, models
from truedeck.models import corpus
from truedeck.models.corpus import ENGLISH, HINDI

AnyModel = TypeVar("AnyModel", bound="models.Model[Any]")


@dataclass(frozen=True)
class Recipe:
    """The seeds are chosen: from the first dozen at most, one that reaches the score and draws clearly."""

    seed: int
    steps: int
    rate: float
    smoothing: float
    peak: float = 0.8
    batch: int = 64
    decay: float = 0.2

    def fit(self, model: AnyModel, sentences: tuple[corpus.Sentence, ...] = corpus.TRAINING) -> AnyModel:
        settings = {name: value for name, value in vars(self).items() if name != "seed"}
        model.fit(sentences, **settings)
        return model


LANGUAGE_MODEL = Recipe(seed=0, steps=300, rate=0.04, smoothing=0.02)
TAGGER = Recipe(seed=2, steps=150, rate=0.03, smoothing=0.04)
TOPIC: dict[models.Readout, Recipe] = {
    "mean": Recipe(seed=5, steps=150, rate=0.02, smoothing=0.06),
    "cls": Recipe(seed=5, steps=150, rate=0.02, smoothing=0.06),
}
FIXED_CONTEXT: dict[models.Design, Recipe] = {
    "add": Recipe(seed=1, steps=450, rate=0.04, smoothing=0.02),
    "concatenate": Recipe(seed=0, steps=450, rate=0.04, smoothing=0.02),
    # Longer and faster runs of this one turn chaotic: their digits then depend on the processor.
    "prepend": Recipe(seed=0, steps=600, rate=0.03, smoothing=0.02, batch=32, decay=0.1),
}
CROSS_ATTENTION = {
    1: Recipe(seed=1, steps=450, rate=0.03, smoothing=0.04),
    2: Recipe(seed=7, steps=400, rate=0.03, smoothing=0.04),
}


@computed
def language_model() -> models.LanguageModel:
    with models.reproducible(LANGUAGE_MODEL.seed):
        return LANGUAGE_MODEL.fit(models.LanguageModel(ENGLISH), corpus.LANGUAGE_MODEL_TRAINING)


@computed
def tagger(causal: bool) -> models.Tagger:
    """The twins start from the same weights and see the same batches. Only the mask differs."""
    with models.reproducible(TAGGER.seed):
        return TAGGER.fit(models.Tagger(ENGLISH, causal=causal))


@computed
def topic_classifier(readout: models.Readout) -> models.TopicClassifier:
    with models.reproducible(TOPIC[readout].seed):
        return TOPIC[readout].fit(models.TopicClassifier(ENGLISH, readout))


@computed
def fixed_translator(design: models.Design) -> models.FixedContextTranslator:
    # A prepended context arrives only through self-attention, and one head is too narrow a way in.
    size = models.Size(heads=2 if design == "prepend" else 1)
    with models.reproducible(FIXED_CONTEXT[design].seed):
        return FIXED_CONTEXT[design].fit(models.FixedContextTranslator(ENGLISH, HINDI, design, size))


@computed
def translator(heads: int) -> models.CrossAttentionTranslator:
    size = models.Size(heads=heads)
    with models.reproducible(CROSS_ATTENTION[heads].seed):
        return CROSS_ATTENTION[heads].fit(models.CrossAttentionTranslator(ENGLISH, HINDI, size))
