"""Markdown, maths and values to one tree of styled runs, and the one number formatter."""
