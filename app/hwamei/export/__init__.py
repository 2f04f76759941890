"""Writes speech to files: audio, subtitles, word times, audiobooks and dubbed videos."""

LOUDNESS_LIMITS_LUFS = (-36, -12)
CAPTION_COLUMN_LIMITS = (4, 200)
# Two lines of 42, the usual limit. A Chinese character takes two columns.
DEFAULT_CAPTION_COLUMNS = 84
