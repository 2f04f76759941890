"""The models in memory, and sharing the processor between them."""
