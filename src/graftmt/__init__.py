"""Low-resource machine translation by parent-child transfer."""
