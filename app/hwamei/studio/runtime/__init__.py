"""The models in memory, and taking turns at them."""
