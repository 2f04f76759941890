"""How a sentence is delivered: functions from one `Plan` to another, between Kokoro's prosody and its decoder."""
