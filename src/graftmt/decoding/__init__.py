"""Beam search, and translation of raw text."""
