"""Finding what is not language: URLs, paths, code, placeholders and menu paths."""

from collections.abc import Iterator, Sequence

from hybrid.formats.placeholders import (
    ADDRESS,
    ENTITY,
    PLACEHOLDER,
    TAG,
    Span,
    TokenizedLine,
    any_of,
    merged,
)
from hybrid.formats.sentence_breaks import SENTENCE_END

_CODE = any_of(
    TAG,
    ADDRESS,
    ENTITY,
    PLACEHOLDER,
    r"`[^`]{1,200}`",
    r"(?<![\w.])[A-Za-z_][\w.]*+\((?!e?[sn]\))[^\s()]*+\)",  # a call, but not "file(s)"
    r"(?<![\w-])--?[a-z][\w-]*+(?:=[^\s,]*\w)?",  # an option
    r"(?<![\w.])(?=[^\W_]*+_)\w{2,}+(?:\.\w++)*",  # an identifier
    r"(?<![\w+])[A-Z]\w*+(?:\+\w++)+",  # keys
)
_SEPARATORS = frozenset(">→▸")
_LONGEST_ITEM = 5  # tokens between two separators


def protected_spans(line: str, tokens: Sequence[str], menus: bool) -> list[Span]:
    """Return them in order, none touching another. The `tokens` spell the `line`."""
    text = TokenizedLine(line, tokens)
    return merged([*text.matches(_CODE), *map(text.span, _menu_paths(tokens) if menus else ())])


def _menu_paths(tokens: Sequence[str]) -> Iterator[range]:
    """An item at either end is a run of words with capitals. Those between may be any words."""

    def is_label(at: int) -> bool:
        return 0 <= at < len(tokens) and tokens[at] != tokens[at].lower()

    def is_inner(first: int, last: int) -> bool:
        between = tokens[first + 1 : min(last, first + _LONGEST_ITEM + 2)]
        return 0 < len(between) <= _LONGEST_ITEM and all(
            w[0].isalnum() or w == "&" for w in between
        )

    chains: list[list[int]] = []
    for at in (at for at, token in enumerate(tokens) if token in _SEPARATORS):
        if chains and is_inner(chains[-1][-1], at):
            chains[-1].append(at)
        elif is_label(at - 1):
            chains.append([at])
    for chain in chains:
        start, end = chain[0] - 1, chain[-1] + 1
        if not (is_label(end) or (len(chain) > 1 and "".join(tokens[end : end + 1]).isalpha())):
            continue
        while start > 1 and is_label(start - 1) and tokens[start - 2] not in SENTENCE_END:
            start -= 1  # but not to a sentence's first word, which is mostly a verb
        while is_label(end + 1) or (is_label(end + 2) and tokens[end + 1] == "&"):
            end += 1
        yield range(start, end + 1)
