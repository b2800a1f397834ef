"""`hybrid puns`: answers for the files of SemEval-2017 task 7."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.core.validation import Settings, validated
from hybrid.formats.conllu import Word
from hybrid.formats.puns import Joke, read_jokes
from hybrid.formats.sense_corpora import read_keys
from hybrid.linguistics.accuracy import Accuracy
from hybrid.linguistics.puns.cues import PAIR_WEIGHTS, WORD_WEIGHTS, Reader, best_of
from hybrid.linguistics.puns.splitting import Place, Split, distances, sense_pairs
from hybrid.linguistics.puns.tagging import item_of, tag
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.vectors import load_vectors
from hybrid.linguistics.wordnet.loading import load_wordnet

_WORD_BASELINES = "last-word", "random-word"


class _Choice(Settings):
    method: Literal["cues", "lesk++", "mfs", "random", "last-word", "random-word"]
    split: Split | None = None
    seed: int = 1

    @model_validator(mode="after")
    def _fits_the_method(self) -> Self:
        if self.split and self.method != "lesk++":
            raise ValueError("a split belongs to the method lesk++; choose that")
        return self


class _Solver:
    def __init__(
        self,
        jokes: Sequence[Joke],
        wordnets: Mapping[str, Name] | None = None,
        vectors: Name | None = None,
        threads: int | None = None,
        **choice: Any,
    ) -> None:
        choice = {"method": "lesk++" if choice.get("split") else "cues"} | choice
        self.choice = validated(_Choice, choice, "puns")
        self.vocabulary = load_wordnet(wordnets=wordnets).vocabulary("en")
        self._vectors = load_vectors("en", Path(vectors) if vectors else None)
        self._threads = thread_count(threads)
        self._words: list[list[Word]] = tag(jokes, self._threads)

    def pairs(self, places: Sequence[Place]) -> list[list[int]]:
        method, split, seed = self.choice.method, self.choice.split, self.choice.seed
        if method in _WORD_BASELINES:
            raise InputError(f"the method {method} only locates puns; choose another")
        if method == "cues":
            found = Reader(self.vocabulary, self._vectors).pair_measures(self._words, places)
            return [
                pairs[best_of(measures, PAIR_WEIGHTS)].tolist() if len(pairs) else [NO_SENSE] * 2
                for pairs, measures in found
            ]
        means = self.vocabulary, self._vectors, self._threads
        return sense_pairs(self._words, places, method, split or "optimal", *means, seed).tolist()

    def locations(self) -> list[int]:
        if self.choice.method == "cues":
            found = map(Reader(self.vocabulary, self._vectors).word_measures, self._words)
            return [places[best_of(measures, WORD_WEIGHTS)] for places, measures in found]
        places = [
            (joke, at)
            for joke, words in enumerate(self._words)
            for at, word in enumerate(words)
            if item_of(word).part
        ]
        if self.choice.method == "random-word":
            scores = np.random.default_rng(abs(self.choice.seed)).random(len(places))
        elif self.choice.method == "last-word" or not places:
            scores = np.zeros(len(places))
        else:
            pairs = np.array(self.pairs(places))
            scores = distances(pairs, self.vocabulary, self._vectors, self._threads)
        best = dict(places[at] for at in np.argsort(scores, kind="stable"))  # a tie: the last
        return [best.get(joke, len(words) - 1) for joke, words in enumerate(self._words)]


def locate_puns(file: Name, **options: Any) -> dict[str, str]:
    """Return the id of each text's pun, by the text's id.

    `options` are `method`, `split`, `seed`, `vectors`, `wordnets` and `threads`.
    """
    jokes = read_jokes(Path(file))
    found = zip(jokes, _Solver(jokes, **options).locations(), strict=True)
    return {joke.name: joke.ids[at] for joke, at in found}


def interpret_puns(file: Name, **options: Any) -> dict[str, tuple[str, str]]:
    """Return two sense keys for each word with senses="2", by its id. See `locate_puns`.

    If the file marks none, the puns are located first. A word that WordNet lacks is left out.
    """
    jokes = read_jokes(Path(file))
    solver = _Solver(jokes, **options)
    places = [(number, at) for number, joke in enumerate(jokes) for at in joke.puns]
    places = places or list(enumerate(solver.locations()))
    key = solver.vocabulary.sense_name
    return {
        jokes[joke].ids[at]: (key(first), key(second))
        for (joke, at), (first, second) in zip(places, solver.pairs(places), strict=True)
        if first != NO_SENSE
    }


def score_puns(answers: Mapping[str, str | Sequence[str]], gold: Name) -> dict[str, float]:
    """Return coverage, precision, recall and F1 in percent. Senses are right in either order."""

    def is_right(answer: str | Sequence[str], wanted: list[str]) -> bool:
        if isinstance(answer, str):
            return [answer] == wanted
        options = [each.split(";") for each in wanted]
        return len(options) == len(answer) and any(
            all(map(list.__contains__, options, order, strict=True))
            for order in (answer, answer[::-1])
        )

    keys = read_keys(Path(gold))
    answered = [name for name in keys if name in answers]
    if not answered:
        raise InputError(f"{gold}: has none of the answers' ids; name the gold file of this task")
    right = sum(is_right(answers[name], keys[name]) for name in answered)
    scores = Accuracy.of(right, len(answered), right, len(keys))
    return {"coverage": 100 * len(answered) / len(keys), **scores._asdict()}
