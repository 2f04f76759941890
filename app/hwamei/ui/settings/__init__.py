"""The settings dialog, and the local server that it switches on."""
