"""The choices that the neural models offer. Unlike them, these need no PyTorch."""

from typing import Literal

from pydantic import Field

from hybrid.core.validation import Settings, validated

LanguageModelKind = Literal["feedforward", "lstm"]
VectorKind = Literal["skip-gram", "cbow"]

_EPOCHS = {"feedforward": 5, "lstm": 8, "skip-gram": 10, "cbow": 10, "transformer": 60}


class Effort(Settings):
    """Training ends at whichever limit comes first."""

    epochs: int = Field(ge=1, le=10_000)
    minutes: float = Field(gt=0)

    @classmethod
    def of(cls, kind: str, epochs: int | None, minutes: float) -> Effort:
        """Without `epochs`, a kind of model has as many as it gains from."""
        values = {"epochs": _EPOCHS[kind] if epochs is None else epochs, "minutes": minutes}
        return validated(cls, values, kind)
