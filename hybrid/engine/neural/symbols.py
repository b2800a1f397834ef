"""Words as a network's integers, and sentences as padded batches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

PAD, BEGIN, END, UNKNOWN = range(RESERVED := 4)


class Symbols:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: at for at, word in enumerate(words, RESERVED)}

    @classmethod
    def of(cls, sentences: Iterable[Iterable[str]]) -> Symbols:
        """The commonest come first."""
        counts = Counter(word for sentence in sentences for word in sentence)
        return cls([word for word, _ in counts.most_common()])

    def __len__(self) -> int:
        return len(self.words) + RESERVED

    def encode(self, words: Iterable[str]) -> list[int]:
        return [BEGIN, *(self._ids.get(word, UNKNOWN) for word in words), END]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.words[each - RESERVED] for each in ids if each >= RESERVED]


def padded(sentences: Sequence[list[int]]) -> Tensor:
    longest = max(map(len, sentences))
    return torch.tensor([each + [PAD] * (longest - len(each)) for each in sentences])


def batches(
    lengths: Sequence[int], tokens: int, rng: np.random.Generator | None = None
) -> Iterator[list[int]]:
    """Yield the numbers of sentences of like length; with `rng`, at random."""
    noise = rng.random(len(lengths)) * 2 if rng else 0
    found: list[list[int]] = []
    for at in np.argsort(np.array(lengths) + noise, kind="stable").tolist():
        if not found or (len(found[-1]) + 1) * lengths[at] > tokens:
            found.append([])
        found[-1].append(at)
    return (found[at] for at in (rng.permutation(len(found)) if rng else range(len(found))))
