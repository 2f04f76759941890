"""Speech into files: audio, subtitles, word times, chapters and dubbed tracks."""
