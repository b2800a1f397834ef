"""Localisers' files: as corpora, and as messages that wait for a translation."""
