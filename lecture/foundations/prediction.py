"""Predicting words."""

from truedeck import Section

part = Section("Predicting words", minutes=12)
