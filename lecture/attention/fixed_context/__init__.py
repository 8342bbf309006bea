"""One fixed context: the encoder's states are pooled into a vector that conditions a causal decoder.

Its files add their slides in the order in which they are imported.
"""

from . import pooling, three_ways, verdict
from .section import part

__all__ = ["part", "pooling", "three_ways", "verdict"]
