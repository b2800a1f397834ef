"""`hybrid retrieval`: do translated questions still find their answers? (Oele, 2018, 4.3.3)

The thesis's helpdesk has a matcher of its own. Here confidence is 100 times the cosine of TF-IDF
vectors of stems, so compare systems with each other and the original, not with the thesis.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.evaluation.files import Paths, read_outputs
from hybrid.evaluation.metrics.base import MetricSettings
from hybrid.evaluation.metrics.tokens import Words, stemmer
from hybrid.formats.spreadsheet import read_rows
from hybrid.formats.text import UTF8

ORIGINAL = "(original)"
_SHOWN_TO_OPERATOR = 5


class _Index:
    def __init__(self, questions: list[str], language: str) -> None:
        self._words, self._stem = (
            Words(language, MetricSettings(lowercase=True)),
            stemmer(language)[1],
        )
        self._size, bags = len(questions), list(map(self._bag, questions))
        self._spread = Counter(word for bag in bags for word in bag)
        postings = defaultdict(list)
        for number, bag in enumerate(bags):
            for word, weight in self._vector(bag).items():
                postings[word].append((number, weight))
        self._postings = {
            word: tuple(map(np.array, zip(*each, strict=True))) for word, each in postings.items()
        }

    def _bag(self, text: str) -> Counter[str]:
        return Counter(
            self._stem(word) for word in self._words(text) if any(map(str.isalnum, word))
        )

    def _vector(self, bag: Counter[str]) -> dict[str, float]:
        weights = {
            w: n * (1 + math.log((1 + self._size) / (1 + self._spread[w]))) for w, n in bag.items()
        }
        norm = math.hypot(*weights.values())
        return {word: weight / norm for word, weight in weights.items()}

    def search(self, question: str) -> tuple[Array, float]:
        """Return the best entries that share a word with it, and the first one's confidence."""
        cosines = np.zeros(self._size)
        for word, weight in self._vector(self._bag(question)).items():
            if word in self._postings:
                numbers, weights = self._postings[word]
                cosines[numbers] += weight * weights
        least = np.partition(cosines, -min(_SHOWN_TO_OPERATOR, self._size))[
            -_SHOWN_TO_OPERATOR:
        ].min()
        best = np.flatnonzero((cosines >= least) & (cosines > 0))
        return best[np.argsort(-cosines[best], kind="stable")][
            :_SHOWN_TO_OPERATOR
        ], 100 * cosines.max()


def evaluate_retrieval(
    database: Name,
    questions: Name,
    hypotheses: Paths | Mapping[str, Paths],
    *,
    language: str = "en",
    automatic: float = 95,
    assisted: float = 75,
    encoding: str = UTF8,
) -> dict[str, dict[str, float]]:
    """Return percentages of questions, for the original `questions` and each system's version.

    `database` has a stored question on each line, and may have its answer after a tab.
    """
    entries = [list(filter(None, row)) for _, row in read_rows(Path(database), encoding)]
    if not entries or not 0 <= assisted <= automatic <= 100:
        raise InputError(
            f"{database} needs a question on each line, and 0 ≤ assisted ≤ automatic ≤ 100"
        )
    index, answers = _Index([entry[0] for entry in entries], language), [e[-1] for e in entries]
    originals, systems = read_outputs(questions, hypotheses, encoding)
    found = {
        name: list(map(index.search, lines))
        for name, lines in {ORIGINAL: originals, **systems}.items()
    }
    wanted = [answers[best[0]] if len(best) else None for best, _ in found[ORIGINAL]]
    results = {}
    for name, searches in found.items():
        confidence = np.array([each for _, each in searches])
        offered = [[answers[at] for at in best] or [None] for best, _ in searches]
        shares: dict[str, Array | list[bool]] = {
            "automatic": confidence >= automatic,
            "assisted": (confidence >= assisted) & (confidence < automatic),
            "unanswered": confidence < assisted,
            "same_first": [each[0] == one for each, one in zip(offered, wanted, strict=True)],
            "same_in_five": [one in each for each, one in zip(offered, wanted, strict=True)],
        }
        results[name] = {key: 100 * float(np.mean(marks)) for key, marks in shares.items()}
    return results
