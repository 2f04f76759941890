"""From a recording or a description to a voice."""
