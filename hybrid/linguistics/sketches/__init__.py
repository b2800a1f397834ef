"""Choosing translations by word sketches (Baisa, 2011)."""
