"""From files and typed text to sentences, spoken words and their readings."""
