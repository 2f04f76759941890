"""Clone a voice from 14 seconds of speech and stream Chinese or English in it."""
