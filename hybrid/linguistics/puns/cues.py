"""The default method: a pun comes late, and the words that cue its senses point different ways.

Words, and pairs of senses, get a weighted sum of a few measures. `benchmarks/puns.py` fits these.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.formats.conllu import Word
from hybrid.formats.sense_corpora import PARTS
from hybrid.linguistics.puns.splitting import Place
from hybrid.linguistics.puns.tagging import item_of, readings
from hybrid.linguistics.senses.classifier import classify
from hybrid.linguistics.senses.evidence import synset_evidence
from hybrid.linguistics.senses.glosses import glosses_of
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.vectors import WordVectors
from hybrid.linguistics.wordnet.model import Vocabulary

WORD_WEIGHTS = {
    "content word": 3.4,
    "last content word": -1.6,
    "later content words": -3.0,
    "position": 0.9,
    "verb": 1.0,
    "senses": 1.5,
    "frequency": -0.8,
    "great frequency": -0.7,
    "cue of a minor sense": 1.2,
    "mention": 1.0,
}
PAIR_WEIGHTS = {
    "fit": 0.4,
    "frequency": 0.2,
    "tagged": 1.4,
    "as spelt": 0.5,
    "capital": -1.2,
    "phrase": 2.1,
    "cue": 0.6,
    "mention": 2.1,
    "best cue": -1.4,
    "contrast": 5.2,
    "likeness": -2.9,
    "same entry": 1.3,
    "same supersense": -0.5,
}
_GREAT_FREQUENCY = 4  # the logarithm of a count in SemCor

type Measures = dict[str, Array]


class Senses(NamedTuple):
    """All those that one word could have."""

    numbers: Array
    are_tagged: Array  # whether each has the tagger's part of speech
    cues: Array  # (n_senses, n_words): its gloss's cosine with each word
    mentions: Array  # the same: the word's rarity, if the gloss or a neighbour's has it


class Reader:
    def __init__(self, vocabulary: Vocabulary, vectors: WordVectors) -> None:
        self._vocabulary, self._vectors = vocabulary, vectors
        self._glosses = glosses_of(vocabulary)
        self._meanings = synset_evidence(vocabulary, vectors)["meanings"]

    def _senses(self, words: Sequence[Word], wanted: Sequence[int]) -> Iterator[Senses]:
        vocabulary, glosses = self._vocabulary, self._glosses
        lemmas = [word.base * (word.upos in PARTS) for word in words]
        columns = glosses.columns(lemmas)
        context = self._vectors.of(lemmas) * (columns >= 0)[:, None]
        rarities = glosses.rarities[columns] * (columns >= 0) / glosses.rarities.max()
        entries = [readings(words, at, vocabulary) for at in wanted]
        numbers = [[n for e in own for n in vocabulary.senses(e.lemma, e.part)] for own in entries]
        synsets = vocabulary.synsets[np.array([n for own in numbers for n in own], int)]
        cues = self._meanings[synsets] @ context.T
        mentions = (glosses.extended(synsets)[:, columns.clip(0)].toarray() > 0) * rarities
        start = 0
        for at, own in zip(wanted, numbers, strict=True):
            rows, start = slice(start, start + len(own)), start + len(own)
            is_other = np.array([lemma != words[at].base for lemma in lemmas])
            parts = [vocabulary.wordnet.names[synset][-1] for synset in synsets[rows]]
            are_tagged = np.array([part == PARTS.get(words[at].upos) for part in parts])
            yield Senses(
                np.array(own, int), are_tagged, cues[rows] * is_other, mentions[rows] * is_other
            )

    def word_measures(self, words: Sequence[Word]) -> tuple[list[int], Measures]:
        """Return the positions of the words that could be the pun, and their measures."""
        vocabulary = self._vocabulary
        spelt = [at for at, word in enumerate(words) if word.form.isalpha()] or [len(words) - 1]
        known = [at for at in spelt if len(words[at].form) > 1 and readings(words, at, vocabulary)]
        places = known or spelt
        content = [at for at in places if words[at].upos in PARTS]
        rows = []
        for at, senses in zip(places, self._senses(words, places), strict=True):
            later = sum(other > at for other in content)
            is_far = abs(np.arange(len(words)) - at) > 1
            priors = vocabulary.priors[senses.numbers]
            is_minor = priors < priors.max(initial=0)
            frequency = np.log1p(vocabulary.frequencies[senses.numbers].sum())
            rows.append(
                {
                    "content word": words[at].upos in PARTS,
                    "last content word": later == 0,
                    "later content words": np.log1p(later),
                    "position": (at + 1) / len(words),
                    "verb": words[at].upos == "VERB",
                    "senses": np.log1p(len(senses.numbers)),
                    "frequency": frequency,
                    "great frequency": max(frequency - _GREAT_FREQUENCY, 0),
                    "cue of a minor sense": (senses.cues[is_minor] * is_far).max(initial=0),
                    "mention": (senses.mentions * is_far).max(initial=0),
                }
            )
        return places, {name: np.array([row[name] for row in rows], float) for name in rows[0]}

    def pair_measures(
        self, jokes: Sequence[Sequence[Word]], places: Sequence[Place]
    ) -> Iterator[tuple[Array, Measures]]:
        """Yield each place's pairs of senses, with measures. A lone sense pairs with itself."""
        vocabulary = self._vocabulary
        for (joke, at), fits in zip(places, self._fits(jokes, places), strict=True):
            (senses,) = self._senses(jokes[joke], [at])
            numbers, synsets = senses.numbers, vocabulary.synsets[senses.numbers]
            first, second = np.triu_indices(len(numbers), int(len(numbers) > 1))
            entries = vocabulary.entry_of_sense[numbers]
            classes = np.array([vocabulary.wordnet.supersenses[each] for each in synsets])
            cues, mentions = senses.cues.max(axis=1), senses.mentions.max(axis=1)
            spellings = [vocabulary.lemmas[each] for each in numbers]
            own = {
                "fit": fits,
                "frequency": np.log1p(vocabulary.frequencies[numbers]),
                "tagged": senses.are_tagged,
                "as spelt": np.array([each == jokes[joke][at].token for each in spellings]),
                "capital": np.array([not each.islower() for each in spellings]),
                "phrase": np.array(["_" in each for each in spellings]),
                "cue": cues,
                "mention": mentions,
            }
            measures = {name: 1.0 * each[first] + each[second] for name, each in own.items()}
            meanings = self._meanings[synsets]
            yield (
                numbers[np.column_stack([first, second])],
                measures
                | {
                    "best cue": np.maximum(cues[first], cues[second]),
                    "contrast": abs(senses.cues[first] - senses.cues[second]).max(axis=1),
                    "likeness": (meanings @ meanings.T)[first, second],
                    "same entry": entries[first] == entries[second],
                    "same supersense": classes[first] == classes[second],
                },
            )

    def _fits(self, jokes: Sequence[Sequence[Word]], places: Sequence[Place]) -> Iterator[Array]:
        """Yield the classifier's log chance of each sense, within its entry."""
        documents, counts = [], []
        for joke, at in places:
            items = [item_of(word)._replace(label="") for word in jokes[joke]]
            entries = readings(jokes[joke], at, self._vocabulary)
            documents += [[[*items[:at], entry, *items[at + 1 :]]] for entry in entries]
            counts.append([len(self._vocabulary.senses(e.lemma, e.part)) for e in entries])
        text = Text(documents, self._vocabulary)
        scores = classify(text, self._vectors) if len(text.targets) else np.empty(0)
        chances = iter(
            np.split(np.log(text.normalized(np.exp(scores.astype(float)))), text.offsets[1:-1])
        )
        for own in counts:
            yield np.concatenate([[], *(next(chances) if count > 1 else [0.0] for count in own)])


def best_of(measures: Measures, weights: dict[str, float]) -> int:
    return int(np.argmax(sum(weight * measures[name] for name, weight in weights.items())))
