"""Where the sentences of a tokenised line begin. The tokeniser has left an abbreviation whole."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

SENTENCE_END = frozenset(".?!…。！？")
LONGEST_PIECE = 200  # tokens that are translated together
_CLOSING, _OPENING = frozenset(")”’»"), frozenset("¿¡“„«")
_PAUSES = frozenset(",;:")


def sentence_spans(forms: Sequence[str]) -> list[range]:
    starts, has_ended = [], False
    for at, form in enumerate(forms):
        if has_ended and (form[:1].isalpha() or form in _OPENING):
            starts.append(at)
        has_ended = form in SENTENCE_END or (has_ended and form in _CLOSING)
    return [range(*each) for each in pairwise([0, *starts, len(forms)])] if forms else []


def cuts_of(forms: Sequence[str]) -> Iterator[int]:
    """Yield where each piece but the first begins. An overlong sentence is cut at a pause."""
    for span in sentence_spans(forms):
        start = span.start
        while span.stop - start > LONGEST_PIECE:
            yield from [start] * bool(start)
            ends = range(start + LONGEST_PIECE, start + LONGEST_PIECE // 2, -1)
            start = next((at for at in ends if forms[at - 1] in _PAUSES), ends[0])
        yield from [start] * bool(start)
