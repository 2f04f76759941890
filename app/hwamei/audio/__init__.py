"""Decoding, encoding, preparing a recording, the microphone and the speaker."""
