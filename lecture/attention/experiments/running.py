"""The sentence that the lecture runs on."""

from truedeck.models import corpus

SENTENCE = corpus.FEATURED[0]
"""Raghav goes to school in Delhi. Any other of `corpus.FEATURED` works, and retrains nothing."""

RUNNING = corpus.sentence(SENTENCE)
"""Its words, its Hindi, its true tags and its true topic."""
