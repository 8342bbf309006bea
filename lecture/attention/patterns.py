"""Attention patterns."""

from truedeck import Section

part = Section("Attention patterns", minutes=3)
