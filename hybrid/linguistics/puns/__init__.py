"""Locating and interpreting puns (Oele, 2018, chapter 6)."""
