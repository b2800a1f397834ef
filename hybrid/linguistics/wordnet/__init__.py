"""Wordnets of several languages over one set of synsets."""
