"""Downloads, checks, derives and opens the models."""
