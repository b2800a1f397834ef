"""Names that stand in for text which must pass through translation untouched."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import count
from typing import NamedTuple

from hybrid.formats.factors import escape
from hybrid.formats.placeholders import TAG, UNNUMBERED, Span


class _Hidden(NamedTuple):
    text: str
    touches_left: bool = False  # whether no space parts it from a word there
    touches_right: bool = False


class Hiding:
    """`line` and `tokens` have a name for each span, and nothing for those that are `removed`."""

    def __init__(
        self, line: str, tokens: Sequence[str], spans: Sequence[Span], removed: Container[Span] = ()
    ) -> None:
        self._stem = next(stem for n in count() if (stem := f"XQ{n}Z") not in line)
        self._hidden: dict[str, _Hidden] = {}
        self.names: dict[Span, str] = {}
        self.tokens: list[str] = []
        kept = [span for span in spans if span not in removed]
        starts, ends = {span.start for span in kept}, {span.end for span in kept}
        parts, letter, token = [], 0, 0
        for span in spans:
            parts.append(line[letter : span.start])
            self.tokens += tokens[token : span.tokens.start]
            letter, token = span.end, span.tokens.stop
            if span not in removed:
                left = line[span.start - 1 : span.start].isalnum() or span.start in ends
                right = line[span.end : span.end + 1].isalnum() or span.end in starts
                self.names[span] = self.hide(line[span.start : span.end], left, right)
                parts.append(self.names[span])
                self.tokens.append(self.names[span])
        self.line = " ".join("".join([*parts, line[letter:]]).split())
        self.tokens += tokens[token:]

    def hide(self, text: str, touches_left: bool = False, touches_right: bool = False) -> str:
        name = f"{self._stem}{len(self._hidden)}X"
        self._hidden[name] = _Hidden(text, touches_left, touches_right)
        return name

    @property
    def texts(self) -> dict[str, str]:
        return {name: each.text for name, each in self._hidden.items()}

    def completed(self, words: Sequence[str]) -> list[str]:
        """Return the words with each span's name, and those whose order matters in that order."""
        found = Counter(words)
        words = [*words, *(name for name in self.names.values() if not found[name])]
        for pattern in TAG, UNNUMBERED:
            names = [
                name for name in self.names.values() if pattern.search(self._hidden[name].text)
            ]
            turns, wanted = iter(names), set(names)
            words = [next(turns, word) if word in wanted else word for word in words]
        return words

    def restored(self, text: str, escaped: bool = False) -> str:
        parts = re.split(rf"({self._stem}[0-9]+X)", text) if self._hidden else [text]
        for at in range(1, len(parts), 2):
            own = self._hidden.get(parts[at], _Hidden(parts[at]))
            parts[at] = escape(own.text) if escaped else own.text
            if own.touches_left:
                parts[at - 1] = parts[at - 1].removesuffix(" ")
            if own.touches_right:
                parts[at + 1] = parts[at + 1].removeprefix(" ")
        return "".join(parts)
