"""Controllers and stored files for Talk."""
