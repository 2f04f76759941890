"""The Talk view, its small window and dialogs, and the ways to reach it from other programs."""
