"""Small, readable models whose forward passes leave a named trace of every intermediate."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truedeck.models.classifiers import Tagger as Tagger
    from truedeck.models.classifiers import TopicClassifier as TopicClassifier
    from truedeck.models.decoding import greedy as greedy
    from truedeck.models.language_model import LanguageModel as LanguageModel
    from truedeck.models.layers import MLP as MLP
    from truedeck.models.layers import Attention as Attention
    from truedeck.models.layers import Block as Block
    from truedeck.models.layers import Size as Size
    from truedeck.models.layers import Stack as Stack
    from truedeck.models.model import Model as Model
    from truedeck.models.reverser import Reverser as Reverser
    from truedeck.models.trace import Array as Array
    from truedeck.models.trace import AttentionTrace as AttentionTrace
    from truedeck.models.trace import BlockTrace as BlockTrace
    from truedeck.models.trace import Design as Design
    from truedeck.models.trace import FixedContextTrace as FixedContextTrace
    from truedeck.models.trace import Generation as Generation
    from truedeck.models.trace import HeadTrace as HeadTrace
    from truedeck.models.trace import Ids as Ids
    from truedeck.models.trace import LanguageModelTrace as LanguageModelTrace
    from truedeck.models.trace import MLPTrace as MLPTrace
    from truedeck.models.trace import Prediction as Prediction
    from truedeck.models.trace import Readout as Readout
    from truedeck.models.trace import RowUpdate as RowUpdate
    from truedeck.models.trace import StackTrace as StackTrace
    from truedeck.models.trace import TaggerTrace as TaggerTrace
    from truedeck.models.trace import TopicTrace as TopicTrace
    from truedeck.models.trace import TranslatorTrace as TranslatorTrace
    from truedeck.models.trace import Words as Words
    from truedeck.models.trace import softmax as softmax
    from truedeck.models.training import count_parameters as count_parameters
    from truedeck.models.training import minibatch as minibatch
    from truedeck.models.training import numpy_of as numpy_of
    from truedeck.models.training import reproducible as reproducible
    from truedeck.models.training import train as train
    from truedeck.models.translators import CrossAttentionTranslator as CrossAttentionTranslator
    from truedeck.models.translators import FixedContextTranslator as FixedContextTranslator
    from truedeck.models.vocabulary import PAD as PAD
    from truedeck.models.vocabulary import Vocabulary as Vocabulary
    from truedeck.models.vocabulary import split_words as split_words

# Names load on first use, so that a build whose results are cached never imports torch.
_NAMES = {
    "classifiers": "Tagger TopicClassifier",
    "decoding": "greedy",
    "language_model": "LanguageModel",
    "layers": "MLP Attention Block Size Stack",
    "model": "Model",
    "reverser": "Reverser",
    "trace": "Array AttentionTrace BlockTrace Design FixedContextTrace Generation HeadTrace Ids "
    "LanguageModelTrace MLPTrace Prediction Readout RowUpdate StackTrace TaggerTrace TopicTrace "
    "TranslatorTrace Words softmax",
    "training": "count_parameters minibatch numpy_of reproducible train",
    "translators": "CrossAttentionTranslator FixedContextTranslator",
    "vocabulary": "PAD Vocabulary split_words",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'truedeck.models' has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
