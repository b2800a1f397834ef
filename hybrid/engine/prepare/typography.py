"""How a language's writers set the marks that the detokeniser has no rules for, from a corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pydantic import Field

from hybrid.core.validation import Settings

_FEWEST, _SHARE = 5, 0.9  # of the cases that make a habit
_BEFORE, _AFTER = "<", ">"
# The detokeniser spaces these by its own rules, or as the source has them.
_RULED = frozenset('|<>[]{}&/\\=_@#*+~^:;?!%$()".,-')
_TELLING = re.compile(rf"[^\w\s{re.escape(''.join(_RULED - {':'}))}]")


class Typography(Settings):
    # Whether a mark touches the word on one side. A key is the side and the mark, and then perhaps
    # the word that follows the mark: "<'s" for the Dutch plural.
    touches: dict[str, bool] = Field(default_factory=dict)
    lower_after_colon: bool = False  # even where the source has a capital

    def joined(self, tokens: Sequence[str]) -> list[str]:
        """Make one token of a mark and the words that it touches."""
        merged: list[str] = []
        is_open = False
        for at, token in enumerate(tokens):
            touches = [self._touches(side, tokens, at) for side in (_BEFORE, _AFTER)]
            if merged and (is_open or touches[0]) and _RULED.isdisjoint((tokens[at - 1], token)):
                merged[-1] += token
            else:
                merged.append(token)
            is_open = touches[1]
        return merged

    def _touches(self, side: str, tokens: Sequence[str], at: int) -> bool:
        known = (self.touches.get(key) for key in _keys(side, tokens, at))
        return next((each for each in known if each is not None), False)


class Typed(NamedTuple):
    tokens: list[str]
    gaps: list[str]  # before each token, and after the last


def learn_typography(pairs: Iterable[tuple[list[str], Typed]]) -> Typography:
    """Each pair has the source's tokens, and its translation as typed."""
    seen: Counter[tuple[str, bool]] = Counter()
    lowered: Counter[bool] = Counter()
    for source, (tokens, gaps) in pairs:
        for at in (at for at, token in enumerate(tokens) if _is_mark(token)):
            for side, other in (_BEFORE, at - 1), (_AFTER, at + 1):
                if 0 <= other < len(tokens) and tokens[other] not in _RULED:
                    touches = not gaps[max(at, other)]
                    seen.update((key, touches) for key in _keys(side, tokens, at))
        if (given := initials_after(":", source)) and len(
            own := initials_after(":", tokens)
        ) == len(given):
            lowered.update(b.islower() for a, b in zip(given, own, strict=True) if a.isupper())
    habits = {
        key: touches
        for (key, touches), count in seen.items()
        if count >= _FEWEST and count >= _SHARE * (count + seen[key, not touches])
    }
    needed = {
        key: touches
        for key, touches in habits.items()
        if touches != (len(key) > 2 and habits.get(key[:2], False))
    }
    is_lower = lowered[True] >= max(_FEWEST, lowered[False] + 1)
    return Typography(touches=dict(sorted(needed.items())), lower_after_colon=is_lower)


def may_show_habits(line: str) -> bool:
    return bool(_TELLING.search(line))


def initials_after(mark: str, tokens: Sequence[str]) -> list[str]:
    return [word[0] for before, word in pairwise(tokens) if before == mark]


def _is_mark(token: str) -> bool:
    return len(token) == 1 and not token.isalnum() and token not in _RULED


def _keys(side: str, tokens: Sequence[str], at: int) -> Iterator[str]:
    if _is_mark(tokens[at]):
        yield from (side + tokens[at] + each.lower() for each in tokens[at + 1 : at + 2])
        yield side + tokens[at]
