"""sacremoses's tokeniser, asked once about each distinct word rather than once about each line."""

import logging
import re
import unicodedata
from functools import cache, lru_cache

from sacremoses import MosesTokenizer
from sacremoses.corpus import NonbreakingPrefixes

from hybrid.formats.conllu import Sentence
from hybrid.formats.factors import escape
from hybrid.formats.languages import base_language

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ufeff]")  # the other controls are white space
_LOOKS_AROUND = (".", ",", "'")  # how these split at a word's edge depends on its neighbours
_FACING_QUOTES = "' '"  # the one case where the splits of two words affect each other
_REMEMBERED_WORDS = 1 << 18

log = logging.getLogger(__name__)


def normalize(line: str) -> str:
    """Compose accents, drop control characters, and leave single spaces between words."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", line)).split())


class _Sacremoses(MosesTokenizer):
    """The original rebuilds these character sets on every call."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.lower, self.letters = frozenset(self.IsLower), frozenset(self.IsAlpha)
        self.alphanumeric = frozenset(self.IsAlnum)

    def islower(self, text: str) -> bool:
        return self.lower.issuperset(text)

    def isanyalpha(self, text: str) -> bool:
        return not self.letters.isdisjoint(text)


class Tokenizer:
    def __init__(self, language: str) -> None:
        self._moses = _Sacremoses(base_language(language))
        self._split = lru_cache(_REMEMBERED_WORDS)(self._split_in_context)

    def tokenize(self, line: str) -> str:
        """Return the line normalised, tokenised and escaped."""
        line = normalize(line)
        if _FACING_QUOTES in line:
            return " ".join(self._moses.tokenize(line))
        words = line.split()
        is_plain = self._moses.alphanumeric.issuperset
        for index, word in enumerate(words):
            if is_plain(word):
                continue
            before = "" if index == 0 and word.startswith(_LOOKS_AROUND) else "A"
            after = "A"
            if word.endswith(_LOOKS_AROUND):
                after = self._stand_in(words[index + 1][0]) if index + 1 < len(words) else ""
            words[index] = self._split(before, word, after)
        return " ".join(words)

    def adopt(self, sentence: Sentence) -> str:
        """Return the written tokens of an annotated sentence, as `tokenize` would spell them."""
        return self.escape(" ".join([token.form for token in sentence.tokens]))

    def escape(self, line: str) -> str:
        return escape(normalize(line))

    def _stand_in(self, initial: str) -> str:
        """Return a word that affects its left neighbour as any word with this initial does."""
        if initial in self._moses.lower:
            return "a"
        return "1" if "0" <= initial <= "9" else "A"

    def _split_in_context(self, before: str, word: str, after: str) -> str:
        tokens = self._moses.tokenize(f"{before} {word} {after}")
        return " ".join(tokens[bool(before) : len(tokens) - bool(after)])


@cache
def tokenizer_for(language: str) -> Tokenizer:
    if base_language(language) not in NonbreakingPrefixes().available_langs:
        log.warning("No list of abbreviations for '%s': using the English one.", language)
    return Tokenizer(language)
