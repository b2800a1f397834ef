"""Linking the nodes of parallel trees (Vanallemeersch, chapters 3 to 5)."""
