"""Draws `curves` and `scatter`: matplotlib makes the geometry, and their labels are set like all others."""
