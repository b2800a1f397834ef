"""Correcting a translation by the semantics of its source (Simov, Popov, Zlatkov and Kotuzov)."""
