"""Cloning on Kokoro, which has no style encoder: `enrol` fits a voice match, and `Clone` speaks through it."""
