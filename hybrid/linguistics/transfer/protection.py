"""Finding what is not language: URLs, paths, code, placeholders and menu paths."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hybrid.formats.conllu import spans_in
from hybrid.formats.placeholders import PLACEHOLDER, TAG
from hybrid.linguistics.transfer.segmenting import SENTENCE_END

_END = r"""[^\s.,;:!?'"”’»)\]]"""  # what a run of characters may end in
_CODE = re.compile(
    "|".join(
        [
            TAG.pattern,
            PLACEHOLDER.pattern,
            r"`[^`]{1,200}`",
            rf"""(?<![\w.+-])(?:[A-Za-z][\w+.-]{{1,20}}://|www\.)[^\s<>"]*{_END}""",
            r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+",
            rf"""(?<![^\s("“'])(?:[A-Za-z]:\\|\\\\|[~.]{{0,2}}/(?=[\w.]))[^\s<>"]*{_END}""",
            r"(?<![\w.])[A-Za-z_][\w.]*+\((?!e?[sn]\))[^\s()]*+\)",  # a call, but not "file(s)"
            r"(?<![\w-])--?[a-z][\w-]*+(?:=[^\s,]*\w)?",  # an option
            r"(?<![\w.])(?=[^\W_]*+_)\w{2,}+(?:\.\w++)*",  # an identifier
            r"(?<![\w+])[A-Z]\w*+(?:\+\w++)+",  # keys
        ]
    )
)
_SEPARATORS = frozenset(">→▸")
_LONGEST_ITEM = 5  # tokens between two separators


class Protected(NamedTuple):
    tokens: range
    start: int  # in the line
    end: int


def protected_spans(line: str, tokens: Sequence[str], menus: bool) -> list[Protected]:
    """Return them in order, none touching another. The `tokens` spell the `line`."""
    bounds = spans_in(line, tokens)
    starts = [start for start, _ in bounds]
    spans = [
        range(bisect(starts, each.start()) - 1, bisect(starts, each.end() - 1))
        for each in _CODE.finditer(line)
    ]
    found: list[Protected] = []
    for span in sorted([*spans, *(_menu_paths(tokens) if menus else ())], key=lambda s: s.start):
        start, end = bounds[span.start][0], bounds[span[-1]][1]
        if found and start <= found[-1].end:
            last = found.pop()
            span = range(last.tokens.start, max(span.stop, last.tokens.stop))
            start, end = last.start, max(end, last.end)
        found.append(Protected(span, start, end))
    return found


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
