"""Turns recordings into what an engine speaks with."""
