"""Choosing and making voices, and the models that they need."""
