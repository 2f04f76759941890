"""The Talk place: its view, small window and dialogs, and the ways to reach it from other programs."""
