"""One fixed context."""

from truedeck import Section

part = Section("One fixed context", minutes=13)
