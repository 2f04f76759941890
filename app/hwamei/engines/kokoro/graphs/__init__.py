"""Derives the graphs that run from the one that is published."""
