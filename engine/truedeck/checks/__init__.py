"""Finds the problems of a laid-out deck."""
