"""Files as text with chapters and cues, and the library that keeps them."""
