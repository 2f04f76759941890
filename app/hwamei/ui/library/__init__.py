"""The documents that Write and Read share: their list, history, bin and export."""
