"""Counting words."""

from truedeck import Section

part = Section("Counting words", minutes=10)
