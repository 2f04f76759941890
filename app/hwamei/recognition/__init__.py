"""Finds the words of a recording, and their times, with Whisper."""
