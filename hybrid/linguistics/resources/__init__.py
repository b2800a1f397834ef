"""Models and wordnets in HYBRID_HOME: what there is, and getting it."""
