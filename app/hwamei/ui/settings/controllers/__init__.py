"""Controllers behind the settings."""
