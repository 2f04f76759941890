"""Talking by typing: lines, saved phrases, the history, and commands for the running window."""
