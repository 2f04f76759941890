"""Refining on Kokoro: fits its style and its decoder's norms to a person, and the voice match to all their speech."""
