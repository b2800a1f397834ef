"""Choosing among n-best lists by scores that Moses cannot express."""
