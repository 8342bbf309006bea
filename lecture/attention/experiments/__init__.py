"""The lecture's measured numbers. Each function's docstring says which frames it serves, and how to read it.

    SENTENCE, RUNNING       the running sentence; and its `.english`, `.hindi`, `.tags` and `.topic`
    continuation()          the language model, step by step
    tagging()               a label for each word; `right_context()` sets the causal twin beside it
    topic("mean" | "cls")   one label; `cls_learning()` takes an optimizer step on the [CLS] row
    fixed_translation(…)    "add", "concatenate" or "prepend", step by step
    bottleneck()            accuracy against length on the reversal task
    translation(heads)      cross-attention, step by step; `shifted_targets()` has each position's loss
    two_heads()             the step at which two heads read the source most differently
    model_cards(), CHOICES  for the teacher's guide
    train_all()             trains every model at once

All of them return plain data, so a build with a full cache never imports torch.
"""

from .cards import CHOICES, ModelCard, model_cards, train_all
from .results import (
    ClsLearning,
    RightContext,
    ShiftedTargets,
    cls_learning,
    continuation,
    fixed_translation,
    right_context,
    shifted_targets,
    tagging,
    topic,
    translation,
    two_heads,
)
from .reversing import Bottleneck, Curves, bottleneck
from .running import RUNNING, SENTENCE

__all__ = [
    "CHOICES",
    "RUNNING",
    "SENTENCE",
    "Bottleneck",
    "ClsLearning",
    "Curves",
    "ModelCard",
    "RightContext",
    "ShiftedTargets",
    "bottleneck",
    "cls_learning",
    "continuation",
    "fixed_translation",
    "model_cards",
    "right_context",
    "shifted_targets",
    "tagging",
    "topic",
    "train_all",
    "translation",
    "two_heads",
]
