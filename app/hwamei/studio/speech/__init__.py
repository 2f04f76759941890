"""From text to chunks of sound."""
