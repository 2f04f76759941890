"""English: from words to the phonemes of the misaki dictionaries."""
