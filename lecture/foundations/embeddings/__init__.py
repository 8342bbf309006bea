"""Learning vectors: Word2Vec first, then its relatives."""

from . import relatives
from .word2vec import part

__all__ = ["part", "relatives"]
