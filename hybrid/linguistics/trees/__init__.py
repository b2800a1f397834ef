"""Syntax trees: completing them, and what follows from their shape."""
