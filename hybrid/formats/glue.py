"""Glue grammars, which join what other rules have translated, in the order of the source."""

from collections.abc import Collection
from itertools import count

from hybrid.formats.rules import ANY
from hybrid.formats.table_kind import INDICATOR

GLUE_SPAN = 1000  # words, as Moses's training sets it
# Vanallemeersch's variant. It joins any two neighbours, so that several phrases can fill a gap.
FREE_GLUE = f"[X][X] [X][X] [X] ||| [X][X] [X][X] [X] ||| {INDICATOR} ||| 0-0 1-1"


def glue_rules(labels: Collection[str] = (), top_labels: Collection[str] = ()) -> list[str]:
    """Return Moses's rules, for a grammar with these target labels if it has any."""
    names = ("Q" * length for length in count(1))
    top = next(name for name in names if name not in labels) if labels else "S"
    whole = f"[X][{top}]"
    sides = [
        ("<s>", 1),
        (f"{whole} </s>", 1),
        *((f"<s> [X][{label}] </s>", 1) for label in sorted(top_labels)),
        *((f"{whole} [X][{label}]", INDICATOR) for label in sorted({*labels, ANY})),
    ]
    return [
        f"{side} [X] ||| {side} [{top}] ||| {score} ||| "
        + " ".join(f"{at}-{at}" for at in range(side.count(" ") + 1))
        for side, score in sides
    ]
