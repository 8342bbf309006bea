"""From words to attention: the small models that came before the transformer, each with a trace."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truedeck.models.foundations.bags import BagClassifier as BagClassifier
    from truedeck.models.foundations.bags import train_bag_classifier as train_bag_classifier
    from truedeck.models.foundations.contextual import MaskedWords as MaskedWords
    from truedeck.models.foundations.contextual import train_masked_words as train_masked_words
    from truedeck.models.foundations.corpus import END as END
    from truedeck.models.foundations.corpus import START as START
    from truedeck.models.foundations.corpus import Corpus as Corpus
    from truedeck.models.foundations.corpus import sentences_of as sentences_of
    from truedeck.models.foundations.counting import BagOfWords as BagOfWords
    from truedeck.models.foundations.counting import TfIdf as TfIdf
    from truedeck.models.foundations.counting import bag_of_words as bag_of_words
    from truedeck.models.foundations.counting import one_hot as one_hot
    from truedeck.models.foundations.counting import tf_idf as tf_idf
    from truedeck.models.foundations.embeddings import FastText as FastText
    from truedeck.models.foundations.embeddings import Glove as Glove
    from truedeck.models.foundations.embeddings import Method as Method
    from truedeck.models.foundations.embeddings import Spelling as Spelling
    from truedeck.models.foundations.embeddings import Word2Vec as Word2Vec
    from truedeck.models.foundations.embeddings import character_ngrams as character_ngrams
    from truedeck.models.foundations.glove import train_glove as train_glove
    from truedeck.models.foundations.grammar import from_grammar as from_grammar
    from truedeck.models.foundations.language import Distribution as Distribution
    from truedeck.models.foundations.language import Perplexity as Perplexity
    from truedeck.models.foundations.language import Predictor as Predictor
    from truedeck.models.foundations.language import Uniform as Uniform
    from truedeck.models.foundations.language import perplexity as perplexity
    from truedeck.models.foundations.negative_sampling import Decisions as Decisions
    from truedeck.models.foundations.negative_sampling import Update as Update
    from truedeck.models.foundations.negative_sampling import (
        negative_sampling_update as negative_sampling_update,
    )
    from truedeck.models.foundations.negative_sampling import noise_distribution as noise_distribution
    from truedeck.models.foundations.neural_ngram import NeuralNGrams as NeuralNGrams
    from truedeck.models.foundations.neural_ngram import train_neural_ngrams as train_neural_ngrams
    from truedeck.models.foundations.ngrams import Counted as Counted
    from truedeck.models.foundations.ngrams import NGrams as NGrams
    from truedeck.models.foundations.ngrams import Smoothing as Smoothing
    from truedeck.models.foundations.sampling import Pool as Pool
    from truedeck.models.foundations.sampling import pool as pool
    from truedeck.models.foundations.sampling import sample as sample
    from truedeck.models.foundations.search import Beam as Beam
    from truedeck.models.foundations.search import Branch as Branch
    from truedeck.models.foundations.search import Continuation as Continuation
    from truedeck.models.foundations.search import beam_search as beam_search
    from truedeck.models.foundations.search import greedy_search as greedy_search
    from truedeck.models.foundations.seq2seq import Seq2Seq as Seq2Seq
    from truedeck.models.foundations.seq2seq_training import reversal_accuracy as reversal_accuracy
    from truedeck.models.foundations.seq2seq_training import right_tokens as right_tokens
    from truedeck.models.foundations.seq2seq_training import train_gru_reversal as train_gru_reversal
    from truedeck.models.foundations.seq2seq_training import train_seq2seq as train_seq2seq
    from truedeck.models.foundations.traces import Alignment as Alignment
    from truedeck.models.foundations.traces import BagTrace as BagTrace
    from truedeck.models.foundations.traces import Feeding as Feeding
    from truedeck.models.foundations.traces import InContext as InContext
    from truedeck.models.foundations.traces import NeuralStep as NeuralStep
    from truedeck.models.foundations.traces import Translation as Translation
    from truedeck.models.foundations.traces import Unrolled as Unrolled
    from truedeck.models.foundations.vectors import Analogy as Analogy
    from truedeck.models.foundations.vectors import Comparison as Comparison
    from truedeck.models.foundations.vectors import Lookup as Lookup
    from truedeck.models.foundations.vectors import Neighbour as Neighbour
    from truedeck.models.foundations.vectors import WordMap as WordMap
    from truedeck.models.foundations.vectors import WordVectors as WordVectors
    from truedeck.models.foundations.vectors import compare as compare
    from truedeck.models.foundations.windows import Cooccurrence as Cooccurrence
    from truedeck.models.foundations.windows import Window as Window
    from truedeck.models.foundations.windows import cooccurrence as cooccurrence
    from truedeck.models.foundations.windows import windows_of as windows_of
    from truedeck.models.foundations.word2vec import train_fasttext as train_fasttext
    from truedeck.models.foundations.word2vec import train_word2vec as train_word2vec

_NAMES = {
    "bags": "BagClassifier train_bag_classifier",
    "contextual": "MaskedWords train_masked_words",
    "corpus": "END START Corpus sentences_of",
    "counting": "BagOfWords TfIdf bag_of_words one_hot tf_idf",
    "embeddings": "FastText Glove Method Spelling Word2Vec character_ngrams",
    "glove": "train_glove",
    "grammar": "from_grammar",
    "language": "Distribution Predictor Perplexity Uniform perplexity",
    "negative_sampling": "Decisions Update negative_sampling_update noise_distribution",
    "neural_ngram": "NeuralNGrams train_neural_ngrams",
    "ngrams": "Counted NGrams Smoothing",
    "sampling": "Pool pool sample",
    "search": "Beam Branch Continuation beam_search greedy_search",
    "seq2seq": "Seq2Seq",
    "seq2seq_training": "reversal_accuracy right_tokens train_gru_reversal train_seq2seq",
    "traces": "Alignment BagTrace Feeding InContext NeuralStep Translation Unrolled",
    "vectors": "Analogy Comparison Lookup Neighbour WordMap WordVectors compare",
    "windows": "Cooccurrence Window cooccurrence windows_of",
    "word2vec": "train_fasttext train_word2vec",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
