"""Pairs of inline tags: finding them in the source, and setting them around the translation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from hybrid.formats.placeholders import Span

MOST_DEPTH = 100  # deeper tags are carried as mere placeholders
_NAME = re.compile(r"<(/?)([\w:.-]+)")
_UNLINKED = -0.01  # so that such a word is taken in only between linked ones


@dataclass
class Element:
    opening: Span
    closing: Span
    children: list[Element] = field(default_factory=list)

    @property
    def inside(self) -> range:
        return range(self.opening.tokens.stop, self.closing.tokens.start)

    def tags(self) -> Iterator[Span]:
        yield from (self.opening, self.closing)
        for child in self.children:
            yield from child.tags()


def elements_of(line: str, tags: Sequence[Span]) -> list[Element]:
    """Return the outermost. A tag whose partner is missing, or crosses another pair, is in none."""
    opened: list[tuple[str, Span]] = []
    found: list[Element] = []
    for tag in tags:
        named = _NAME.match(line, tag.start)
        assert named
        names = [name for name, _ in opened]
        if not named[1] and line[tag.end - 2] != "/" and len(opened) < MOST_DEPTH:
            opened.append((named[2], tag))
        elif named[1] and named[2] in names:
            at = len(names) - 1 - names[::-1].index(named[2])
            element = Element(opened[at][1], tag)
            del opened[at:]
            while found and found[-1].opening.start > element.opening.start:
                element.children.append(found.pop())
            element.children.reverse()
            found.append(element)
    return found


class Placer:
    def __init__(self, targets: Mapping[int, Sequence[int]], words: Sequence[int]) -> None:
        """`targets` has the words linked to each source token. `words` are the source tokens that
        are no tags."""
        self._targets, self._words = targets, set(words)
        self._linked = {word for own in targets.values() for word in own}

    def places(
        self, elements: Sequence[Element], within: range, size: int
    ) -> Iterator[tuple[int, Span, bool]]:
        """Yield each tag in order: the word that it stands before, and whether it opens.

        The elements go `within` these words, which translate `size` source tokens.
        """
        taken: dict[int, int] = {}  # for each word in an element, where that ends
        spans: list[tuple[range, Element]] = []
        for element in elements:
            is_whole = self._size(element) == size and not taken
            span = within if is_whole else self._best(element, within, taken)
            taken |= dict.fromkeys(span, span.stop)
            spans.append((span, element))
        for at, (span, element) in enumerate(spans):
            if not span:
                place = min(max(self._after(element), within.start), within.stop)
                place = taken.get(place - 1, place)
                spans[at] = range(place, place), element
        for span, element in sorted(spans, key=lambda each: (each[0].start, each[0].stop)):
            yield span.start, element.opening, bool(span)
            yield from self.places(element.children, span, self._size(element))
            yield span.stop, element.closing, False

    def _size(self, element: Element) -> int:
        return len(self._words.intersection(element.inside))

    def _best(self, element: Element, within: range, taken: Mapping[int, int]) -> range:
        """Return the free run with the most words linked inside the element, less other words."""
        own = {word for token in element.inside for word in self._targets.get(token, ())}
        best, most, start, total = range(0), 0.0, 0, 0.0
        for at in range(min(own, default=0), max(own, default=-1) + 1):
            if total <= 0:
                start, total = at, 0.0
            total += 1 if at in own else -0.9 if at in self._linked else _UNLINKED
            if at in taken or at not in within:
                total = 0.0
            if total > most:
                best, most = range(start, at + 1), total
        return best

    def _after(self, element: Element) -> int:
        """Return the place after the translation of the nearest token before the element."""
        earlier = (self._targets.get(at) for at in reversed(range(element.opening.tokens.start)))
        return max(next(filter(None, earlier), [-1])) + 1
