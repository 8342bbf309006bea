"""Shapes and a `measure` function to placed geometry."""
