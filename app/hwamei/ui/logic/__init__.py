"""What the window does, apart from how it looks. Nothing here creates a widget."""
