"""Algebra and TeX, in words."""
