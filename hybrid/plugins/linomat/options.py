"""What can be chosen. docs/rules.md describes each key."""

from typing import Literal

from pydantic import Field

from hybrid.core.errors import InputError
from hybrid.core.validation import Settings
from hybrid.engine.rules.counting import MOST_MIN_COUNT


class RuleOptions(Settings):
    variant: Literal["synt", "sem", "syntsem"] = "syntsem"
    min_count: int = Field(3, ge=1, le=MOST_MIN_COUNT)
    reordering_only: bool = True
    max_symbols: int = Field(7, ge=1, le=12)
    max_gaps: int = Field(5, ge=1, le=8)


class LinomatOptions(RuleOptions):
    variant: Literal["preorder", "synt", "sem", "syntsem"] = "preorder"  # type: ignore[assignment]
    rules: bool = True  # false keeps the rest of the recipe, to measure their share
    glue: Literal["free", "moses"] = "free"
    aligner: str | None = None
    source_labeller: str | None = None
    target_labeller: str | None = None


def aligner_for(variant: str, has_model: bool) -> str:
    """Return the name of the tree aligner that a variant calls for."""
    if variant in ("synt", "preorder"):
        return "trained" if has_model else "leng"
    if has_model:
        raise InputError(f"the variant {variant} aligns trees by their roles; remove the aligner")
    return "serlino+leng"
