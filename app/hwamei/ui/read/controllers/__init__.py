"""Controllers for reading aloud."""
