"""The chart decoder: parsing with synchronous rules, and cube pruning (Chiang, 2007)."""
