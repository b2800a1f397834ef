"""Factored words, such as `cats|cat|NNS`."""

from collections.abc import Sequence

from hybrid.core.errors import InputError
from hybrid.core.sentences import Sentences, split_words

Factors = tuple[int, ...]

_ESCAPES = str.maketrans(
    {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;"}
    | {"[": "&#91;", "]": "&#93;"}
)


def escape(text: str) -> str:
    """Hide the characters that mean something to Moses, as its tokeniser does."""
    return text.translate(_ESCAPES)


def select_factors(
    text: Sentences, factors: Sequence[int], name: str, lines_before: int = 0
) -> Sentences:
    """Keep the given factors of each word. `name` stands for the text in messages."""

    def select(word: str) -> str:
        fields = word.split("|")
        if len(fields) <= max(factors) or not all(fields[factor] for factor in factors):
            line = lines_before + text.line_of(text.words.index(word))
            raise InputError(
                f"{name}:{line}: '{word[:60]}' has "
                f"{sum(map(bool, fields))} factor(s) but {max(factors) + 1} are needed; "
                "give every word all its factors, and escape a literal | as &#124;"
            )
        return "|".join([fields[factor] for factor in factors])

    return text.map_words(select)


def surface_of(lines: Sequence[str]) -> list[str]:
    """Return prepared lines without their further factors."""
    words = (split_words(line) for line in lines)
    return [" ".join(filter(None, [word.partition("|")[0] for word in each])) for each in words]


def format_factors(factors: Factors) -> str:
    return ",".join(map(str, factors))
