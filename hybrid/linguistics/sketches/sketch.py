"""Word sketches: the collocates of each lemma, by grammatical relation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log2
from typing import NamedTuple

from hybrid.formats.conllu import Sentence

# For each dependency, what the dependent is to its head, and what the head is to it.
_RELATIONS = {
    "amod": ("a_modifier", "modifies"),
    "compound": ("n_modifier", "n_modifies"),
    "nmod": ("n_modifier", "n_modifies"),  # a compound in one language is a phrase in another
    "obj": ("has_obj", "is_obj_of"),
    "nsubj:pass": ("has_obj", "is_obj_of"),
    "nsubj": ("has_subj", "is_subj_of"),
    "obl": ("has_obl", "is_obl_of"),
    "advmod": ("modifier", "adv_modifies"),
    "conj": ("coord", "coord"),
    "case": ("prec_prep", ""),
}
_PREDICATIVE = "subj_be", "be_adj"
_CONTENT = frozenset(["NOUN", "VERB", "ADJ", "ADV"])  # names have no sketch
_LEAST_COUNT = 2
_MOST_COLLOCATES = 50  # in each relation


class Triple(NamedTuple):
    word: str
    relation: str
    collocate: str


class Collocate(NamedTuple):
    frequency: int
    score: float  # logDice, which is at most 14


type Sketch = dict[str, dict[str, Collocate]]  # by relation and lemma, best first


def triples_of(sentence: Sentence) -> Iterator[tuple[Triple, int, int]]:
    """Yield each triple, with the positions of its word and its collocate."""
    for at, word in enumerate(sentence.words):
        names = _RELATIONS.get(word.relation) or _RELATIONS.get(word.relation.partition(":")[0])
        head = sentence.words[max(word.head, 0)]
        if names and word.head >= 0 and head.upos in _CONTENT:
            if head.upos == "ADJ" and word.relation == "nsubj":
                names = _PREDICATIVE
            if word.upos in _CONTENT or not names[1]:
                yield Triple(head.base, names[0], word.base), word.head, at
            if word.upos in _CONTENT and names[1]:
                yield Triple(word.base, names[1], head.base), at, word.head


def sketches_of(sentences: Iterable[Sentence]) -> dict[str, Sketch]:
    counts = Counter(triple for sentence in sentences for triple, _, _ in triples_of(sentence))
    in_relation, collocates = Counter[tuple[str, str]](), Counter[str]()
    for (word, relation, collocate), count in counts.items():
        in_relation[word, relation] += count
        collocates[collocate] += count
    scored = [
        (14 + log2(2 * count / (in_relation[triple[:2]] + collocates[triple.collocate])), triple)
        for triple, count in counts.items()
        if count >= _LEAST_COUNT
    ]
    sketches: dict[str, Sketch] = defaultdict(dict)
    for score, triple in sorted(scored, key=lambda each: (-each[0], each[1])):
        listed = sketches[triple.word].setdefault(triple.relation, {})
        if len(listed) < _MOST_COLLOCATES:
            listed[triple.collocate] = Collocate(counts[triple], score)
    return dict(sketches)
