"""Treebanks, their semantic roles, and the links between two of them."""
