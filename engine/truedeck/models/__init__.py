"""Small, readable models whose forward passes leave a named trace of every intermediate."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truedeck.models.trace import Array, Ids, Words, softmax
    from truedeck.models.training import count_parameters, minibatch, numpy_of, reproducible, train
    from truedeck.models.vocabulary import PAD, Vocabulary, split_words

# Names load on first use, so that a build whose results are cached never imports torch.
_NAMES = {
    "trace": "Array Ids Words softmax",
    "training": "count_parameters minibatch numpy_of reproducible train",
    "vocabulary": "PAD Vocabulary split_words",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}

__all__ = [
    "PAD",
    "Array",
    "Ids",
    "Vocabulary",
    "Words",
    "count_parameters",
    "minibatch",
    "numpy_of",
    "reproducible",
    "softmax",
    "split_words",
    "train",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'truedeck.models' has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
