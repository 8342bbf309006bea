"""The encoder. Its three files add their slides in the order in which they are imported."""

from . import each_word, one_label, shapes
from .section import part

__all__ = ["each_word", "one_label", "part", "shapes"]
