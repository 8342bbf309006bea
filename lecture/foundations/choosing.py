"""Decoding."""

from truedeck import Section

part = Section("Decoding", minutes=10)
