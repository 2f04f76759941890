"""The Engine protocol, and a folder for each model family."""
