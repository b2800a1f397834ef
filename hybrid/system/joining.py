"""The translations of a line, from those of its pieces."""

from collections.abc import Sequence
from heapq import nsmallest

from hybrid.core.translation import Phrase, Translation


def joined(
    lists: Sequence[list[Translation]], positions: Sequence[Sequence[int]], size: int
) -> list[Translation]:
    """Return the best, and then the best of those that differ from it in one piece.

    `positions` has the place in the line of each piece's source words.
    """
    best = [each[0] for each in lists]
    others = (
        (own[0].score - other.score, at, other) for at, own in enumerate(lists) for other in own[1:]
    )
    runners_up = nsmallest(size - 1, others, key=lambda each: each[:2])
    choices = [best, *([*best[:at], other, *best[at + 1 :]] for _, at, other in runners_up)]
    return [_concatenated(parts, positions) for parts in choices]


def _concatenated(parts: Sequence[Translation], positions: Sequence[Sequence[int]]) -> Translation:
    words: list[str] = []
    phrases = []
    for part, own in zip(parts, positions, strict=True):
        phrases += [_moved(phrase, own, len(words)) for phrase in part.phrases]
        words += part.words
    scored = [part.features for part in parts if part.features]
    features: dict[str, tuple[float, ...]] = {
        name: tuple(
            map(sum, zip(*(each.get(name, (0.0,) * len(values)) for each in scored), strict=True))
        )
        for own_features in scored[:1]
        for name, values in own_features.items()
    }
    return Translation(tuple(words), sum(part.score for part in parts), features, tuple(phrases))


def _moved(phrase: Phrase, positions: Sequence[int], shift: int) -> Phrase:
    covered = positions[phrase.source.start : phrase.source.stop]
    return phrase._replace(
        source=range(covered[0], covered[-1] + 1) if covered else range(0),
        target=range(phrase.target.start + shift, phrase.target.stop + shift),
        links=tuple((positions[source], target + shift) for source, target in phrase.links),
    )
