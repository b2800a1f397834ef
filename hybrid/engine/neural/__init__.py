"""Models that need PyTorch. Importing any of them without it says how to install it."""

from hybrid.core.extras import optional

optional("torch", "a neural model")
