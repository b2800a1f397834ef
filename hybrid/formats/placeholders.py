"""What a message holds besides language: inline tags, placeholders and addresses."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

TAG = re.compile(
    r"""</[A-Za-z][\w:.-]*+\s*+>"""
    r"""|<[A-Za-z][\w:.-]*+"""
    r"""(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>=`]++))*+\s*+/?>"""
)
ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});")
_CONVERSION = r"[-+#0']?[0-9*]*+(?:\.[0-9*]++)?(?:ll?|hh?|[zjtL])?[sdiufFeEgGxXocp@r]"
PLACEHOLDER = re.compile(
    r"%[A-Z][A-Z_]++%?|%%"  # %PRODUCTNAME
    rf"|%(?:[0-9]++\$|\([\w.-]++\)){_CONVERSION}|(?<![0-9])%{_CONVERSION}|(?<![0-9])%[0-9]++"
    r"|\{\{\s?[\w.]++\s?\}\}|\$?\{[\w.\[\]]*+(?:[:!][^{}\s]*+)?\}"
    r"|\$\(\w++\)|\$[A-Za-z_]\w*+\$?"
)
# These take their values in turn, so a translation must keep them in order.
UNNUMBERED = re.compile(rf"%{_CONVERSION}|\{{(?:[:!][^{{}}\s]*+)?\}}")
_END = r"""[^\s.,;:!?'"”’»)\]<>]"""  # what an address may end in
ADDRESS = re.compile(
    rf"""(?<![\w.+-])(?:[A-Za-z][\w+.-]{{1,20}}://|www\.)[^\s<>"]*{_END}"""
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+"
    rf"""|(?<![^\s("“'>])(?:[A-Za-z]:\\|\\\\|[~.]{{0,2}}/(?=[\w.]))[^\s<>"]*{_END}"""
)


class Span(NamedTuple):
    tokens: range
    start: int  # in the line
    end: int


class TokenizedLine:
    """A normalised line, and where the tokens that spell it are."""

    def __init__(self, line: str, tokens: Iterable[str]) -> None:
        letters = [at for at, letter in enumerate(line) if not letter.isspace()]
        ends = accumulate((len("".join(token.split())) for token in tokens), initial=0)
        self.bounds = [(letters[first], letters[last - 1] + 1) for first, last in pairwise(ends)]
        self._line, self._starts = line, [start for start, _ in self.bounds]

    def span(self, tokens: range) -> Span:
        return Span(tokens, self.bounds[tokens.start][0], self.bounds[tokens[-1]][1])

    def matches(self, pattern: re.Pattern[str]) -> list[Span]:
        """Each takes in the whole of any token that it touches."""
        starts, found = self._starts, pattern.finditer(self._line)
        return [
            self.span(range(bisect(starts, each.start()) - 1, bisect(starts, each.end() - 1)))
            for each in found
        ]


def any_of(*patterns: re.Pattern[str] | str) -> re.Pattern[str]:
    return re.compile(
        "|".join(each if isinstance(each, str) else each.pattern for each in patterns)
    )


def merged(spans: Sequence[Span]) -> list[Span]:
    """Return them in order, with those that touch made one."""
    found: list[Span] = []
    for tokens, start, end in sorted(spans, key=lambda span: span.start):
        if found and start <= found[-1].end:
            last = found.pop()
            tokens = range(last.tokens.start, max(tokens.stop, last.tokens.stop))
            start, end = last.start, max(end, last.end)
        found.append(Span(tokens, start, end))
    return found
