"""Appendix."""

from truedeck import Section

part = Section("Appendix", appendix=True)
