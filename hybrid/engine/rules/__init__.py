"""Extracting and scoring synchronous rules."""
