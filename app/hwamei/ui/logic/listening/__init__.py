"""Reading aloud, and the sound on its way to the speaker."""
