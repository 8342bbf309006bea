"""The encoder."""

from truedeck import Section

part = Section("The encoder", minutes=14)
