"""Controllers for directing and checking the open text."""
