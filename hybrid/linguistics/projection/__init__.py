"""Carrying labels to a translation over word links (Tolosi et al., 2016)."""
