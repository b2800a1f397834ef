"""Semantic predicates and roles."""
