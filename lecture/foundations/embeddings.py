"""Learning vectors."""

from truedeck import Section

part = Section("Learning vectors", minutes=20)
