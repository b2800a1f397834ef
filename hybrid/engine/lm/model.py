"""A loaded language model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of
from hybrid.core.cache import compiled
from hybrid.core.kernels import kernel
from hybrid.core.names import Name
from hybrid.core.sentences import Sentences
from hybrid.core.strings import hash_words
from hybrid.engine.lm.query import LANGUAGE_MODEL, STATE, clear, score_word, word_id
from hybrid.formats.arpa import BEGIN, END, read_arpa
from hybrid.formats.probing import ProbingImage, is_binary, open_image, read_probing
from hybrid.formats.probing_builder import build_probing


class LanguageModel:
    """A mapped probing image. `record` describes it to kernels for as long as this object lives."""

    def __init__(self, image: ProbingImage) -> None:
        self._image = image
        self.order = len(image.tables)
        self.record = np.zeros(1, LANGUAGE_MODEL)
        self.record["order"] = self.order
        for index, table in enumerate([image.vocabulary, *image.tables]):
            self.record["address"][0, index] = table.ctypes.data
            self.record["buckets"][0, index] = len(table)
        self.record["begin"], self.record["end"] = self.ids([BEGIN, END])

    @classmethod
    def load(cls, path: Name) -> LanguageModel:
        """Load a probing binary, or an ARPA file through its compiled copy."""
        path = Path(path)
        if is_binary(path):
            return cls(read_probing(path))
        return cls(open_image(compiled(_compile_arpa, path)["image"], str(path)))

    def score(self, lines: Iterable[str]) -> list[float]:
        """Return the log10 probability of each prepared line, between <s> and </s>."""
        text = Sentences.encode(lines)
        lengths = text.lengths + 1
        return np.bincount(owners_of(lengths), self._scores(text)[0], len(lengths)).tolist()

    def word_scores(self, text: Sentences) -> Array:
        """Return the log10 probability of each word and each </s>, or NaN for an unknown word."""
        scores, ids = self._scores(text)
        return np.where(ids == 0, np.nan, scores)

    def score_ngrams(self, ids: Array) -> Array:
        """Return the log10 probability of each row's last word, after the others."""
        offsets = np.arange(len(ids) + 1) * ids.shape[1]
        return self._run(ids.ravel(), offsets).reshape(ids.shape)[:, -1]

    def _scores(self, text: Sentences) -> tuple[Array, Array]:
        begin, end = self.record["begin"][0], self.record["end"][0]
        ids = np.insert(self.ids(text.words)[text.tokens], text.offsets[1:], end)
        firsts = text.offsets[:-1] + np.arange(len(text.lengths))
        offsets = offsets_of(text.lengths + 2)
        return np.delete(self._run(np.insert(ids, firsts, begin), offsets), offsets[:-1]), ids

    def _run(self, ids: Array, offsets: Array) -> Array:
        scores = np.empty(len(ids))
        _score_runs(self.record, ids, offsets, np.zeros(2, STATE), scores)
        return scores

    def words(self) -> list[str]:
        """Return the vocabulary, in order of id."""
        return self._image.spelling.tobytes().decode(errors="replace").split("\0")[:-1]

    def ids(self, words: list[str]) -> Array:
        """Return each word's id, which is 0 for an unknown one."""
        ids = np.empty(len(words), np.int64)
        _find_words(self.record, hash_words(words), ids)
        return ids


def _compile_arpa(path: Path) -> dict[str, Array]:
    return {"image": build_probing(read_arpa(path)).data}


@kernel
def _find_words(models: Array, hashes: Array, ids: Array) -> None:
    for index in range(len(hashes)):
        ids[index] = word_id(models[0], hashes[index])


@kernel
def _score_runs(models: Array, words: Array, offsets: Array, states: Array, scores: Array) -> None:
    for run in range(len(offsets) - 1):
        before, after = states[0], states[1]
        clear(before)
        for at in range(offsets[run], offsets[run + 1]):
            scores[at] = score_word(models[0], before, words[at], after)
            before, after = after, before
