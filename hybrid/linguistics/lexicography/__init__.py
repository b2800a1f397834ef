"""Lexical resources from treebanks whose words have senses (Osenova et al., 2016)."""
