"""From the decoder's output back to ordinary text."""

import html
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sacremoses import MosesDetokenizer

from hybrid.engine.prepare.punctuation import with_opening_marks
from hybrid.engine.prepare.tokenizer import normalize
from hybrid.engine.prepare.truecaser import BEFORE_A_CAPITAL
from hybrid.engine.prepare.typography import (
    Typed,
    Typography,
    initials_after,
    learn_typography,
    may_show_habits,
)
from hybrid.formats.languages import base_language

# No language has rules for spacing these, so they are spaced as the source has them.
_SYMBOLS = frozenset("|<>[]{}&/\\=_@#*+~^")
# These follow the target language's rules, unless the source has them inside a word, as in a URL.
_INNER_PUNCTUATION = frozenset(":;?!%$(")
_OPENING = frozenset("(\"'“„‘«¿¡")
_BEFORE_FIRST_WORD = _OPENING | frozenset("[]")
_CLOSING = frozenset(".,:;?!)\"'”’»")


class _Spacing(NamedTuple):
    """What stands on each side of a token: "", " ", or None to leave it to the language."""

    before: str | None
    after: str | None


class Detokenizer:
    def __init__(
        self, language: str, typography: Typography | None = None, source_is_cased: bool = True
    ) -> None:
        """If a model's source text had no capitals, their lack says nothing about a line."""
        self._source_is_cased = source_is_cased
        self._moses = MosesDetokenizer(base_language(language))
        self._language, self._typography = language, typography or Typography()

    def detokenize(self, output: str, source: str, source_tokens: str) -> str:
        """Restore `output`, the translation of the raw line `source` with these tokens."""
        typed = self._moses.unescape_xml(source_tokens).split()
        words = with_opening_marks(output.split(), self._language)
        uncased = self._moses.unescape_xml(" ".join(words)).split()
        is_low = self._source_is_cased and _starts_low(typed, uncased)
        tokens = _capitalized(uncased, typed, is_low, self._typography.lower_after_colon)
        if self._typography.touches:
            tokens, uncased = map(self._typography.joined, (tokens, uncased))
        if not tokens:
            return ""
        text = self._moses.detokenize(tokens, unescape=False)
        spacings = _spacings(normalize(source), typed)
        gaps = _gaps(text, tokens) if spacings else None
        if gaps is None:
            return text
        _respace(tokens, gaps, spacings)
        for index in range(1, len(tokens)):
            if not gaps[index] and tokens[index - 1] in _INNER_PUNCTUATION - _OPENING:
                tokens[index] = uncased[index]  # no sentence starts inside a word
        return "".join(map(str.__add__, tokens, [*gaps[1:-1], ""], strict=True))


def typography_of(
    sources: Iterable[str], targets: Iterable[str], typed: Iterable[str]
) -> Typography:
    """`sources` and `targets` are a corpus's tokens, and `typed` its raw target lines."""
    pairs = (
        (source.split(), Typed(words, gaps))
        for source, target, line in zip(sources, targets, typed, strict=True)
        if may_show_habits(line)
        and (gaps := _gaps(normalize(line), words := html.unescape(target).split()))
    )
    return learn_typography(pairs)


def _starts_low(typed: list[str], tokens: list[str]) -> bool:
    """As a label or a fragment does. A lower-case name, which is copied, says nothing."""
    first = next((word for word in typed if word not in _BEFORE_FIRST_WORD), "")
    return first.isalpha() and first.islower() and first not in tokens[1:]


def _capitalized(
    tokens: list[str], typed: list[str], is_low: bool, lower_after_colon: bool
) -> list[str]:
    """Capitalise the start of each sentence, except a word that the source had so in lower case,
    such as a name or a URL. At the start of the line, after a colon, and after a mark as in #REF!,
    follow the source."""
    kept = {word for word, starts in zip(typed, _starts(typed), strict=True) if starts}
    initials = {mark: initials_after(mark, typed) for mark in ":!"}
    capitals = {
        ":": any(map(str.isupper, initials[":"])) and not lower_after_colon,
        "!": not (initials["!"] and all(map(str.islower, initials["!"]))),
    }
    cased = []
    for before, word, starts in zip(["", *tokens], tokens, _starts(tokens), strict=False):
        if is_low:
            is_low = word in _BEFORE_FIRST_WORD
        elif starts and word not in kept and capitals.get(before, True):
            word = word[0].upper() + word[1:]
        cased.append(word)
    return cased


def _starts(tokens: list[str]) -> Iterator[bool]:
    is_start = True
    for token in tokens:
        yield is_start
        is_start = token in BEFORE_A_CAPITAL or (is_start and token in _BEFORE_FIRST_WORD)


def _gaps(text: str, tokens: list[str]) -> list[str] | None:
    """Return what precedes each token in `text` and what follows the last, if all are there."""
    gaps, at = [], 0
    for token in tokens:
        gaps.append(" " if text.startswith(" ", at) else "")
        at += len(gaps[-1])
        if not text.startswith(token, at):
            return None
        at += len(token)
    return [*gaps, ""]


def _spacings(source: str, tokens: list[str]) -> dict[str, list[_Spacing]]:
    """Return how each occurrence of each symbol was typed."""
    gaps = _gaps(source, tokens)
    found: dict[str, list[_Spacing]] = defaultdict(list)
    for index, token in enumerate(tokens if gaps else ()):
        if token not in _SYMBOLS and token not in _INNER_PUNCTUATION:
            continue
        assert gaps
        has_left = index > 0 and tokens[index - 1] not in _OPENING
        has_right = index + 1 < len(tokens) and tokens[index + 1] not in _CLOSING
        spacing = _Spacing(
            gaps[index] if has_left else None, gaps[index + 1] if has_right else None
        )
        if token in _INNER_PUNCTUATION and spacing != ("", ""):
            spacing = _Spacing(None, "" if token == "%" and spacing.after == "" else None)
        found[token].append(spacing)
    return found


def _respace(tokens: list[str], gaps: list[str], spacings: dict[str, list[_Spacing]]) -> None:
    for symbol, typed in spacings.items():
        places = [index for index, token in enumerate(tokens) if token == symbol]
        if len(places) != len(typed):  # no telling which is which, unless they are all alike
            typed = typed[:1] * len(places) if len(set(typed)) == 1 else []
        for index, (before, after) in zip(places, typed, strict=False):
            if before is not None and tokens[index - 1] not in _OPENING:
                gaps[index] = before
            if after is not None and tokens[(index + 1) % len(tokens)] not in _CLOSING:
                gaps[index + 1] = after
