"""Cross-attention: the decoder keeps every source state, and looks up what each prediction needs.

Its files add their slides in the order in which they are imported.
"""

from . import first_word, roles, whole_sentence
from .section import part

__all__ = ["first_word", "part", "roles", "whole_sentence"]
