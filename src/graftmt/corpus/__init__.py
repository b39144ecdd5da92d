"""Fetching, reading, cleaning and splitting parallel text, and finding leaks in it."""
