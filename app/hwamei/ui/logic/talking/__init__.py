"""Controllers for the Talk view."""
