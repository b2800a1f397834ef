"""The strongest method: a word's vector in context against the mean of each sense's examples.

Examples are SemCor's first few, and the gloss. Only those of the text's words are encoded.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.cache import cached, pack_lines, unpack_lines
from hybrid.linguistics.resources import catalogue
from hybrid.linguistics.senses.encoding import Encoder, Passage
from hybrid.linguistics.senses.semcor import read_tagged_text, semcor_version
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.vectors import unit
from hybrid.linguistics.wordnet.model import Vocabulary

DEFAULT_ENCODER = "google-bert/bert-base-uncased"
CLASSIFIER_WEIGHT = 0.02
_EXAMPLES = 10  # from SemCor, of each synset
_WINDOW = 80  # words; a longer sentence is cut into pieces
_GLOSS_WEIGHT = 2.0  # against that of one example
_WORD = re.compile(r"\w+|\S")

log = logging.getLogger(__name__)


def likenesses(text: Text, encoder: Encoder, threads: int) -> Array:
    vocabulary = text.vocabulary
    senses, rows = np.unique(text.candidates, return_inverse=True)
    log.info("Encoding examples of %d senses. Later runs reuse them.", len(senses))
    glosses = [_gloss(vocabulary, sense) for sense in senses.tolist()]
    meanings = _GLOSS_WEIGHT * np.vstack(encoder.recall(glosses, threads)).astype(np.float32)
    uses = _semcor_uses(vocabulary, senses)
    for passage, vectors in zip(uses, encoder.recall(list(uses), threads), strict=True):
        for row, place in uses[passage]:
            meanings[row] += vectors[place]
    passages = [passage for passage, _ in _passages(text, text.targets)]
    contexts = np.vstack(encoder.encode(passages, threads)).astype(np.float32)
    meanings, scores = unit(meanings), np.empty(len(rows))
    for target, context in enumerate(contexts):
        span = slice(text.offsets[target], text.offsets[target + 1])
        scores[span] = meanings[rows[span]] @ context
    return scores


def _gloss(vocabulary: Vocabulary, sense: int) -> Passage:
    synset, lemma = vocabulary.synsets[sense], vocabulary.lemmas[sense].replace("_", " ")
    synonyms = [vocabulary.lemmas[at] for at in vocabulary.senses_of(synset) if at != sense]
    rest = ", ".join(["", *synonyms[:3]]).replace("_", " ")
    lead = ("to",) * vocabulary.wordnet.names[synset].endswith("v")
    words = *lead, lemma, *_WORD.findall(f"{rest}: {vocabulary.definitions[synset]}.")
    return Passage(words[:_WINDOW], (len(lead),))


def _passages(text: Text, items: Array) -> Iterator[tuple[Passage, list[int]]]:
    """Yield the stretches of text that hold `items`, each with those that it holds."""
    held = defaultdict(list)
    for at in items.tolist():
        sentence = text.sentence(text.sentence_of[at])
        start = at - (at - sentence.start) % _WINDOW
        held[range(start, min(start + _WINDOW, sentence.stop))].append(at)
    for span, inside in held.items():
        words = tuple(text.items[at].form for at in span)
        yield Passage(words, tuple(at - span.start for at in inside)), inside


def _semcor_uses(vocabulary: Vocabulary, senses: Array) -> dict[Passage, list[tuple[int, int]]]:
    """Return passages, each with the rows of `senses` that its wanted words are examples of."""
    folder, english = catalogue.semcor().require(), vocabulary.wordnet.first.vocabulary("en")
    examples = cached(_examples, [english.wordnet.version, semcor_version(folder)], english, folder)
    keys, lines = unpack_lines(examples["keys"]), unpack_lines(examples["passages"])
    rows = {vocabulary.keys[sense]: row for row, sense in enumerate(senses.tolist())}
    offsets, uses = examples["offsets"], defaultdict[Passage, list](list)
    for number, line in enumerate(lines):
        own = range(offsets[number], offsets[number + 1])
        found = [(rows[keys[at]], place) for place, at in enumerate(own) if keys[at] in rows]
        if found:
            uses[Passage(tuple(line.split("\t")), tuple(examples["places"][own].tolist()))] += found
    return uses


def _examples(vocabulary: Vocabulary, folder: Path) -> dict[str, Array]:
    """The first examples of each sense lie in the same sentences, which keeps them few."""
    text, answers = read_tagged_text(folder, vocabulary)
    chosen, counts = {}, defaultdict[int, int](int)
    for target in _spread(text, np.flatnonzero(answers >= 0)):
        sense = int(text.candidates[answers[target]])
        counts[sense] += 1
        if counts[sense] <= _EXAMPLES:
            chosen[int(text.targets[target])] = vocabulary.keys[sense]
    passages = list(_passages(text, np.array(sorted(chosen))))
    return {
        "passages": pack_lines("\t".join(passage.words) for passage, _ in passages),
        "offsets": np.cumsum([0, *(len(items) for _, items in passages)]),
        "places": np.array([place for passage, _ in passages for place in passage.wanted]),
        "keys": pack_lines(chosen[at] for _, items in passages for at in items),
    }


def _spread(text: Text, targets: Array) -> Iterable[int]:
    """Order sentences at random, so that examples come from many documents; but put those that
    are tagged throughout first."""
    sentences = text.sentence_of[text.targets[targets]]
    density = np.bincount(sentences, minlength=len(text.document_of)) / np.diff(
        text.sentence_offsets
    ).clip(1)
    turns = np.random.default_rng(0).random(len(density)) + (density < 0.25)
    return targets[np.argsort(turns[sentences], kind="stable")].tolist()
