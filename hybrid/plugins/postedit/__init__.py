"""Rules that correct the decoder's output, by the semantics of its source."""

from hybrid.plugins.postedit.plugin import Postedit

__all__ = ["Postedit"]
