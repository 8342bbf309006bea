"""Sequence to sequence."""

from truedeck import Section

part = Section("Sequence to sequence", minutes=12)
