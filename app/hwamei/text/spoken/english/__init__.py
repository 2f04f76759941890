"""The rules for numbers and symbols in English."""
