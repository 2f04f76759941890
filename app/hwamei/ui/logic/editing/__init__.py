"""The documents, and the one that is open."""
