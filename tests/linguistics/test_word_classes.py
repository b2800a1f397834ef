import random
from collections import Counter
from itertools import pairwise
from math import log

import pytest

from hybrid.core.sentences import Sentences
from hybrid.linguistics.word_classes import cluster


def likelihood(lines, classes):
    stream = [-1, *(each for line in lines for each in [*map(classes.get, line.split()), -1])]
    pairs, singles = Counter(pairwise(stream)).values(), Counter(stream[1:]).values()
    return sum(n * log(n) for n in pairs) - 2 * sum(n * log(n) for n in singles)


@pytest.mark.parametrize("seed", range(20))
def test_no_single_move_would_improve_the_classes(seed):
    rng = random.Random(seed)
    lines = [" ".join(rng.choices("abcdefgh", k=rng.randint(0, 7))) for _ in range(15)]
    text = Sentences.encode(lines)
    classes = dict(zip(text.words, cluster(text, 3).tolist(), strict=True))
    moves = (classes | {word: other} for word in classes for other in range(3))
    assert max(likelihood(lines, each) for each in moves) < likelihood(lines, classes) + 1e-6
