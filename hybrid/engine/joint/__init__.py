"""Small neural models that see both languages. They need only NumPy, and rescore n-best lists."""
