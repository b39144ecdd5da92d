"""Typed settings, method recipes and the plan of jobs. Nothing here imports torch."""
