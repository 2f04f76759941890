"""The rules for numbers and symbols in Chinese."""
