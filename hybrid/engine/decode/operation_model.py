"""An operation sequence model (Durrani et al.): a language model whose words are operations.

The decoder knows words only as hashes, so it cannot spell `_TRANS_the_TO_la`. Instead each
operation in the model's vocabulary is given the key that the hashes of its words would make.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.cache import compiled
from hybrid.core.errors import ModelError
from hybrid.core.strings import hash_words, phrase_keys
from hybrid.engine.decode.feature import Feature
from hybrid.engine.lm.model import LanguageModel

# What a key starts with, or has between its sides. No word holds a space.
MARKS = [" translate", " from", " source only", " target only"]
TRANSLATE_MARK, FROM_MARK, SOURCE_ONLY_MARK, TARGET_ONLY_MARK = range(len(MARKS))

# Operations without words. The jump back over n gaps is at JUMP_BACK + n - 1.
_PLAIN = ["_CONT_CEPT_", "_TRANS_SLF_", "_INS_GAP_", "_JMP_FWD_"]
CONTINUE, COPY, INSERT_GAP, JUMP_FORWARD, JUMP_BACK = range(len(_PLAIN) + 1)
PLAIN_OPERATIONS = _PLAIN + [f"_JMP_BCK_{gaps}" for gaps in range(1, 33)]
LONGEST_PHRASE = 62  # what fits in the coverage word


class OperationModel:
    def __init__(self, feature: Feature) -> None:
        self.feature = feature
        self.language_model = LanguageModel.load(feature.path)
        self.plain_ids = self.language_model.ids(PLAIN_OPERATIONS)
        self.marks = hash_words(MARKS)
        arrays = compiled(_compile_vocabulary, feature.path)
        self.keys, self.ids = arrays["keys"], arrays["ids"]

    def check_length(self, max_phrase_length: int) -> None:
        if max_phrase_length > LONGEST_PHRASE:
            raise self.feature.entry.error(
                f"{self.feature.name} scores phrases of up to {LONGEST_PHRASE} words, but "
                f"max-phrase-length is {max_phrase_length}; lower it"
            )


def _compile_vocabulary(path: Path) -> dict[str, Array]:
    words = LanguageModel.load(path).words()
    if not words:
        raise ModelError(f"{path}: was built without its words; name the ARPA file")
    readings = [(index, parts) for index, word in enumerate(words) for parts in _readings(word)]
    hashes = hash_words(part for _, parts in readings for part in parts)
    keys = phrase_keys(hashes, offsets_of([len(parts) for _, parts in readings]))
    order = np.argsort(keys)
    return {"keys": keys[order], "ids": np.array([index for index, _ in readings], int)[order]}


def spelt(sources: Sequence[str], targets: Sequence[str]) -> str:
    """Return the operation that generates these words. A word on one side alone is unlinked."""
    if sources and targets:
        return f"_TRANS_{'^_^'.join(targets)}_TO_{'^_^'.join(sources)}"
    return f"_INS_{sources[0]}" if sources else f"_DEL_{targets[0]}"


def _readings(operation: str) -> Iterator[list[str]]:
    if operation.startswith("_TRANS_"):
        for middle in re.finditer("(?=_TO_)", operation):  # a word may hold _TO_ itself
            target, source = operation[7 : middle.start()], operation[middle.start() + 4 :]
            sides = target.split("^_^"), source.split("^_^")
            yield [MARKS[TRANSLATE_MARK], *sides[0], MARKS[FROM_MARK], *sides[1]]
    for prefix, mark in ("_INS_", SOURCE_ONLY_MARK), ("_DEL_", TARGET_ONLY_MARK):
        if operation.startswith(prefix):
            yield [MARKS[mark], operation.removeprefix(prefix)]
