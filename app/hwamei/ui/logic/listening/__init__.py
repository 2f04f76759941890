"""Controllers for reading aloud and for playback."""
