"""Opening."""

from truedeck import Section

part = Section("Opening", minutes=5, divider=False)
