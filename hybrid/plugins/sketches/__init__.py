"""Baisa's word sketches, offered to the decoder as a table or as markup."""

from hybrid.plugins.sketches.plugin import Sketches

__all__ = ["Sketches"]
