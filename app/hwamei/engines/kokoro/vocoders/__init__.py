"""The two vocoders, which turn the decoder's features and the pitch into sound."""
