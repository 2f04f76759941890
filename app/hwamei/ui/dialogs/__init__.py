"""Everything that is one step away from the main screen."""
