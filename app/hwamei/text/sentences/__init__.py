"""Where sentences begin and end, in text that may still be arriving."""
