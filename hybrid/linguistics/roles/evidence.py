"""The default labeller's view of a treebank: hashed facts about words and about pairs of them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array, offsets_of, owners_of, ranges
from hybrid.core.strings import extend_key, hash_words
from hybrid.formats.trees.model import Tree

_CLIMB = 4  # ancestors of a predicate whose dependents may be its roles

# A feature joins some facts. Those of the predicate start with p, and the candidate's with a.
PREDICATE_FEATURES = (
    "upos, xpos, relation, lemma, form, lemma upos, lemma relation, upos relation, upos suffix, "
    "upos ending, xpos frame, lemma frame, lemma marker, lemma head_lemma, "
    "upos head_upos relation, lemma object, lemma particle, upos previous, upos next"
)
ROLE_FEATURES = (
    "path, path p.voice, path p.upos, path side p.voice, path p.lemma, path p.name, "
    "path p.name p.voice, path p.name p.frame, path a.lemma, path a.xpos, path a.marker, "
    "path a.marker p.lemma, path a.marker p.upos, path a.marker a.lemma, path p.frame, "
    "path p.xpos p.subject, path top.lemma, path top.frame, path top.voice p.subject, "
    "path a.features, path distance, path a.lemma p.lemma, path a.xpos p.voice, path p.suffix, "
    "path a.suffix, path a.frame, path a.first, path p.marker, path p.particle p.lemma, "
    "path a.head_lemma a.marker side, path a.object a.marker, path p.object a.marker, "
    "steps a.relation, steps a.relation p.subject, steps a.relation p.voice, steps a.lemma, "
    "steps a.upos side, steps a.marker, steps a.first, steps a.relation p.name, "
    "steps a.marker p.name, steps a.form, p.name, p.lemma side, p.name a.upos side, a.lemma, "
    "a.lemma a.relation, a.marker a.upos, p.relation a.relation steps, p.upos a.relation steps"
)


def hashed(texts: Iterable[str]) -> Array:
    numbers: dict[str, int] = {}
    codes = [numbers.setdefault(text, len(numbers)) for text in texts]
    return hash_words(numbers)[np.array(codes, int)]


def features(templates: str, facts: Mapping[str, Array]) -> Array:
    """Return a row of hashes for each item."""
    names = templates.split(", ")
    columns = (
        reduce(extend_key, (facts[fact] for fact in name.split()), np.full(1, seed))
        for name, seed in zip(names, hash_words(names), strict=True)
    )
    return np.column_stack(list(columns))


class Pairs(NamedTuple):
    owners: Array  # the predicate of each, as a place in the list that was given
    words: Array
    features: Array


class Forest:
    """The words of many trees, numbered throughout. One more, the last, stands for no word."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        words = [word for tree in trees for word in tree.words]
        self.offsets = offsets_of([len(tree.words) for tree in trees])
        self.tree_of = owners_of(np.diff(self.offsets))
        self.size = size = len(words)
        heads = np.array([word.head for word in words], int)
        self.heads = np.append(np.where(heads >= 0, heads + self.offsets[self.tree_of], size), size)
        self._by_head = np.argsort(self.heads[:-1], kind="stable")
        self._starts = offsets_of(np.bincount(self.heads[:-1], minlength=size + 1))
        forms, lemmas = [word.form.lower() for word in words], [word.base for word in words]
        columns = {
            "form": forms,
            "lemma": lemmas,
            "suffix": [lemma[-3:] for lemma in lemmas],
            "ending": [form[-2:] for form in forms],
            "upos": [word.upos for word in words],
            "xpos": [word.xpos for word in words],
            "features": [word.features for word in words],
            "relation": [word.relation for word in words],
        }
        self.facts = {name: hashed([*texts, ""]) for name, texts in columns.items()}
        self.facts |= self._surroundings()

    def _surroundings(self) -> dict[str, Array]:
        facts, places = self.facts, np.arange(self.size + 1)

        def of_dependents(fact: str, *relations: str) -> Array:
            chosen = np.flatnonzero(np.isin(facts["relation"], hash_words(relations)))
            sums = np.zeros(self.size + 1, np.uint64)
            np.add.at(sums, self.heads[chosen], facts[fact][chosen])
            sums[-1] = 0
            return sums

        firsts = places.copy()
        np.minimum.at(firsts, self.heads[:-1], places[:-1])
        firsts[-1] = self.size
        core = "nsubj", "nsubj:pass", "csubj", "obj", "iobj", "ccomp", "xcomp", "expl", "cop"
        edged = np.append(self.tree_of, -1)
        return {
            "marker": of_dependents("form", "case", "mark"),
            "particle": of_dependents("lemma", "compound:prt"),
            "object": of_dependents("lemma", "obj"),
            "subject": of_dependents("relation", "nsubj", "nsubj:pass", "csubj"),
            "frame": of_dependents("relation", *core),
            "voice": extend_key(
                of_dependents("relation", "aux:pass"),
                facts["xpos"] * (of_dependents("relation", "aux", "nsubj") == 0),
            ),
            "first": facts["form"][firsts],
            "head_lemma": facts["lemma"][self.heads],
            "head_upos": facts["upos"][self.heads],
            "previous": np.roll(facts["form"], 1) * (np.roll(edged, 1) == edged),
            "next": np.roll(facts["form"], -1) * (np.roll(edged, -1) == edged),
        }

    def pairs(self, predicates: Array, names: Sequence[str]) -> Pairs:
        """Pair each predicate with its dependents, its ancestors and theirs."""
        relation, found = self.facts["relation"], []
        owners, top, below = np.arange(len(predicates)), predicates, np.full(len(predicates), -1)
        path = np.zeros(len(predicates), np.uint64)
        for climbed in range(_CLIMB + 1):
            counts = self._starts[top + 1] - self._starts[top]
            rows, words = owners_of(counts), self._by_head[ranges(self._starts[top], counts)]
            rows, words = rows[words != below[rows]], words[words != below[rows]]
            down = extend_key(path[rows] + np.uint64(1), relation[words])
            found.append(
                (owners[rows], words, top[rows], down, np.full(len(rows), 2 * climbed + 1))
            )
            if climbed:
                found.append((owners, top, top, path, np.full(len(top), 2 * climbed)))
            going = self.heads[top] != self.size
            path = extend_key(path, relation[top])[going]
            owners, below, top = owners[going], top[going], self.heads[top][going]
        owners, words, tops, paths, steps = map(np.concatenate, zip(*found, strict=True))
        own = predicates[owners]
        facts = {
            "path": paths,
            "steps": steps.astype(np.uint64),
            "side": (words > own).astype(np.uint64),
            "distance": (
                np.sign(words - own) * np.log2(abs(words - own) + 1).astype(int) + 64
            ).astype(np.uint64),
            "p.name": hashed(names)[owners],
        }
        for name in set(ROLE_FEATURES.replace(",", "").split()) - facts.keys():
            holder, _, fact = name.partition(".")
            facts[name] = self.facts[fact][{"p": own, "a": words, "top": tops}[holder]]
        return Pairs(owners, words, features(ROLE_FEATURES, facts))
