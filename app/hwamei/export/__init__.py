"""Writes speech to files: audio, subtitles, word times, audiobooks and dubbed videos."""

LOUDNESS_LIMITS_LUFS = (-36, -12)
CAPTION_COLUMN_LIMITS = (4, 200)
# Two lines of 42, the usual limit. A Chinese character takes two columns.
DEFAULT_CAPTION_COLUMNS = 84
CAPTION_PRESETS = {"standard": DEFAULT_CAPTION_COLUMNS, "line": 40, "vertical": 24}
"""In columns. Twelve Chinese characters fill the width of a phone at the size that short videos use."""
