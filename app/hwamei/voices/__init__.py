"""The library of voices on disk."""
