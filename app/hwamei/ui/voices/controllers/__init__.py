"""Controllers for choosing and making voices, and for the models that they need."""
