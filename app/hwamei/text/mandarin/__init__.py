"""Mandarin: from characters to words, readings and the tones that are sounded."""
