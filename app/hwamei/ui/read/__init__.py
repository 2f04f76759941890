"""The Read place: listening to the open document."""
