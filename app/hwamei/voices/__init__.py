"""Stores the user's voices on disk."""
