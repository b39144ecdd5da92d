"""Batches, optimisers and the one training loop."""
