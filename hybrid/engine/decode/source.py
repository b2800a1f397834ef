"""A batch of input sentences as arrays, with their distinct spans."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, dense_ranks, offsets_of
from hybrid.core.errors import InputError
from hybrid.core.kernels import kernel
from hybrid.core.sentences import Sentences, split_words
from hybrid.core.strings import EMPTY_KEY, extend_key, hash_words
from hybrid.engine.decode.model import BaseModel, Model
from hybrid.engine.decode.search.constraints import Constraints, build_constraints
from hybrid.engine.decode.settings import DecoderSettings
from hybrid.formats.factors import Factors, select_factors
from hybrid.formats.markup import Markup, Offer, parse_markup

_PUNCTUATION = frozenset(',.!?:;"')  # what monotone-at-punctuation puts walls around


class Input(NamedTuple):
    """Prepared lines, and where they came from."""

    lines: Sequence[str]
    name: str = "input"
    lines_before: int = 0
    conllu: Path | None = None  # annotates the lines; for preparation

    def place(self, index: int) -> str:
        return f"{self.name}:{self.lines_before + index + 1}"


class SourceBatch:
    """Positions run through the whole batch. Spans with the same words form one *group*, whose
    options are found once. A span that touches an offered translation is a group of its own."""

    def __init__(self, model: Model, given: Input) -> None:
        settings = model.settings
        markups = [read_line(model, given, index) for index in range(len(given.lines))]
        text = Sentences.encode(" ".join(markup.words) for markup in markups)
        self.offsets = text.offsets
        self.spellings: dict[int, str] = {}  # of the words that may reach the output from here
        self.words = np.zeros((len(text.tokens), model.factor_count), np.uint64)
        for field, factor in enumerate(settings.input_factors):
            column = select_factors(text, [field], given.name, given.lines_before)
            self.words[:, factor] = self.learn(column.words)[column.tokens]
        self.constraints: Constraints = build_constraints(markups, self.offsets)
        self.offers: list[Offer] = [
            offer._replace(start=offer.start + first, end=offer.end + first)
            for markup, first in zip(markups, self.offsets.tolist(), strict=False)
            for offer in markup.offers
        ]
        self._width = max([model.longest_source, *(end - start for start, end, *_ in self.offers)])
        self._keys: dict[Factors, Array] = {}
        self._group_spans(text.lengths, settings.input_factors)

    def learn(self, words: Sequence[str]) -> Array:
        """Return the hashes of words, remembering how they are spelt."""
        hashes = hash_words(words)
        self.spellings.update(zip(hashes.tolist(), words, strict=True))
        return hashes

    def group_keys(self, factors: Factors) -> Array:
        """Return the key under which a table that reads `factors` holds each group."""
        return self._span_keys(factors)[self.group_start, self.group_length - 1]

    def group_words(self, factor: int) -> Array:
        """Return the hashes of each group's words in a row, with others' after its end."""
        return self.words[:, factor].take(
            self.group_start[:, None] + np.arange(self._width), mode="clip"
        )

    def _span_keys(self, factors: Factors) -> Array:
        if factors not in self._keys:
            keys = np.zeros((len(self.words), self._width), np.uint64)
            _hash_spans(self.words, np.array(factors, np.int64), keys)
            self._keys[factors] = keys
        return self._keys[factors]

    def _group_spans(self, sentence_lengths: Array, factors: Factors) -> None:
        room = np.repeat(self.offsets[1:], sentence_lengths) - np.arange(len(self.words))
        start, extra = np.nonzero(np.arange(self._width) < room[:, None])
        offered = np.zeros(len(self.words), bool)
        for offer in self.offers:
            offered[offer.start : offer.end] = True
        offered_before = offsets_of(offered)
        touches = offered_before[start + extra + 1] > offered_before[start]
        salt = ((start + 1) * touches).astype(np.uint64)
        group, example = dense_ranks(self._span_keys(factors)[start, extra] + salt)
        self.span_group = np.full((len(self.words), self._width), -1, np.int32)
        self.span_group[start, extra] = group
        self.group_start, self.group_length = start[example], extra[example] + 1
        self.group_touches_offer = touches[example]


@kernel
def _hash_spans(words: Array, factors: Array, keys: Array) -> None:
    for start in range(len(words)):
        key = EMPTY_KEY
        for extra in range(min(keys.shape[1], len(words) - start)):
            for factor in factors:
                key = extend_key(key, words[start + extra, factor])
            keys[start, extra] = key


def is_copied(settings: DecoderSettings, word: str) -> bool:
    """Whether an unknown word reaches the output. Numbers always do."""
    return not settings.drop_unknown or any("0" <= letter <= "9" for letter in word)


def read_line(model: BaseModel, given: Input, index: int) -> Markup:
    settings, line = model.settings, given.lines[index]
    if settings.xml_input == "pass-through" and not settings.reads_trees:
        markup = Markup(split_words(line))
    else:
        markup = parse_markup(line, given.place(index))
    if settings.xml_input in ("ignore", "pass-through"):
        markup.offers.clear()
    for offer in markup.offers:
        _check_offer(model, offer, given.place(index))
    if settings.monotone_at_punctuation:
        for position, word in enumerate(markup.words):
            if word.partition("|")[0] in _PUNCTUATION:
                markup.walls += [position] * (0 < position < len(markup.words) - 1)
                markup.walls += [position - 1] * (position > 1)
    return markup


def _check_offer(model: BaseModel, offer: Offer, place: str) -> None:
    if offer.end - offer.start > model.settings.max_phrase_length:
        raise InputError(
            f"{place}: a translation is offered for {offer.end - offer.start} words but "
            f"max-phrase-length is {model.settings.max_phrase_length}; raise it"
        )
    for word in offer.words:
        fields = word.split("|")
        if len(fields) < model.factors_needed or not all(fields):
            raise InputError(
                f"{place}: the offered word '{word}' has {sum(map(bool, fields))} factor(s) but "
                f"the model needs {model.factors_needed}; give them all, separated by |"
            )
