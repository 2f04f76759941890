"""Turns the decoder's features and the pitch into sound."""
