"""Factored models: lemmas, tags, senses and word classes beside each word."""

from hybrid.plugins.factors.plugin import Factors

__all__ = ["Factors"]
