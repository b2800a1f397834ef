"""Rules from aligned trees (Vanallemeersch, ch. 6): for the chart decoder, or for pre-ordering."""

from hybrid.plugins.linomat.plugin import Linomat

__all__ = ["Linomat"]
