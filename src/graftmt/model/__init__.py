"""The Marian-compatible Transformer and the folder that stores it."""
