"""The decoder."""

from truedeck import Section

part = Section("The decoder", minutes=6)
