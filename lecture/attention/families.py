"""Model families."""

from truedeck import Section

part = Section("Model families", minutes=5)
