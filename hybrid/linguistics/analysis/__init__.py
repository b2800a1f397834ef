"""Lemmas, tags, dependencies and entities for given tokens."""
