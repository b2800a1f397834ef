"""The default role labeller: one classifier finds predicates, and another labels their roles."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import batched, chain
from typing import NamedTuple

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.threads import map_in_threads
from hybrid.formats.conllu import Word
from hybrid.formats.trees.model import Predicate, Role, Tree
from hybrid.linguistics.roles.evidence import PREDICATE_FEATURES, Forest, Pairs, features
from hybrid.linguistics.roles.linear import Classifier

_PREDICATE_COST, _ROLE_COST = 0.1, 0.05
NUMBERED = re.compile(r"A(RG)?\d")  # a predicate has at most one of each
_TREES_AT_ONCE = 2000


class Rolesets(NamedTuple):
    """The commonest roleset of each lemma."""

    commonest: Mapping[str, str]

    @classmethod
    def learn(cls, trees: Sequence[Tree]) -> Rolesets:
        named = Counter((t.words[p.word].base, p.name) for t in trees for p in t.predicates or ())
        return cls(dict(pair for pair, _ in reversed(named.most_common())))

    def of(self, word: Word) -> str:
        return self.commonest.get(word.base) or "_".join(f"{word.base}.01".split())


class Labeller(NamedTuple):
    predicates: Classifier
    roles: Classifier
    rolesets: Rolesets

    @classmethod
    def train(cls, trees: Sequence[Tree]) -> Labeller:
        """Words of which projection says nothing are no examples of anything."""
        forest, rolesets = Forest(trees), Rolesets.learn(trees)
        starts = forest.offsets.tolist()
        given = [
            (start, each)
            for tree, start in zip(trees, starts, strict=False)
            for each in tree.predicates or ()
        ]
        places = np.array([start + each.word for start, each in given])
        is_known = np.ones(forest.size, bool)
        is_known[
            [start + at for tree, start in zip(trees, starts, strict=False) for at in tree.unknown]
        ] = False
        marks = np.isin(np.arange(forest.size), places).astype(int).astype(str)
        rows = features(PREDICATE_FEATURES, forest.facts)[:-1]
        finder = Classifier.fit(rows[is_known], marks[is_known].tolist(), _PREDICATE_COST)
        pairs = forest.pairs(places, [each.name for _, each in given])
        labels = {
            (at, start + r.head): r.label
            for at, (start, each) in enumerate(given)
            for r in each.roles
        }
        kept = is_known[pairs.words]
        keys = zip(pairs.owners[kept].tolist(), pairs.words[kept].tolist(), strict=True)
        answers = [labels.get(key, "") for key in keys]
        return cls(finder, Classifier.fit(pairs.features[kept], answers, _ROLE_COST), rolesets)

    def arrays(self) -> dict[str, Array]:
        parts = {"predicates": self.predicates, "roles": self.roles}
        found = {
            f"{part}_{name}": array
            for part, each in parts.items()
            for name, array in each._asdict().items()
        }
        return found | {"rolesets": np.array(list(self.rolesets.commonest.items()))}

    @classmethod
    def restore(cls, arrays: Mapping[str, Array]) -> Labeller:
        finder, roles = (
            Classifier(*(arrays[f"{part}_{name}"] for name in Classifier._fields))
            for part in ("predicates", "roles")
        )
        for each in finder, roles:
            if each.weights.shape != (len(each.features) + 2, len(each.classes)):
                raise ValueError
        return cls(finder, roles, Rolesets(dict(arrays["rolesets"].tolist())))

    def label(self, trees: Sequence[Tree], given_predicates: bool, threads: int) -> list[Tree]:
        batches = batched(trees, _TREES_AT_ONCE, strict=False)
        return list(
            chain.from_iterable(
                map_in_threads(lambda each: self._label(each, given_predicates), batches, threads)
            )
        )

    def _label(self, trees: Sequence[Tree], given_predicates: bool) -> list[Tree]:
        forest = Forest(trees)
        starts = forest.offsets.tolist()
        if given_predicates:
            found = [
                (at, each.word, each.name)
                for at, tree in enumerate(trees)
                for each in tree.predicates or ()
            ]
        else:
            scores = self.predicates.scores(features(PREDICATE_FEATURES, forest.facts)[:-1])
            places = np.flatnonzero(self.predicates.classes[scores.argmax(axis=1)] == "1")
            found = [
                (at, place - starts[at], "")
                for at, place in zip(forest.tree_of[places].tolist(), places.tolist(), strict=True)
            ]
        guesses = [self.rolesets.of(trees[at].words[word]) for at, word, _ in found]
        # A mere mark, such as Y, is written back but says nothing of the sense.
        senses = [
            name if len(name) > 1 else guess
            for (*_, name), guess in zip(found, guesses, strict=True)
        ]
        pairs = forest.pairs(np.array([starts[at] + word for at, word, _ in found], int), senses)
        roles: list[list[Role]] = [[] for _ in found]
        for owner, word, label in self._roles(pairs):
            roles[owner].append(Role(label, word - starts[found[owner][0]]))
        predicates: list[list[Predicate]] = [[] for _ in trees]
        for (at, word, name), sense, own in zip(found, senses, roles, strict=True):
            predicates[at].append(
                Predicate(word, name or sense, sorted(own, key=lambda role: role.head))
            )
        return [
            tree._replace(predicates=own, unknown=frozenset())
            for tree, own in zip(trees, predicates, strict=True)
        ]

    def _roles(self, pairs: Pairs) -> Iterator[tuple[int, int, str]]:
        """The surest come first. A numbered role that is taken gives way to the next best label."""
        labels, scores = self.roles.classes.tolist(), self.roles.scores(pairs.features)
        is_numbered = [bool(NUMBERED.fullmatch(label)) for label in labels]
        rows = np.flatnonzero(self.roles.classes[scores.argmax(axis=1)] != "")
        rows = rows[np.argsort(-scores[rows].max(axis=1), kind="stable")]
        ranked, taken = np.argsort(-scores[rows], axis=1)[:, :3].tolist(), set()
        for owner, word, choices in zip(
            pairs.owners[rows].tolist(), pairs.words[rows].tolist(), ranked, strict=True
        ):
            choice = next((each for each in choices if (owner, each) not in taken), None)
            if choice is not None and labels[choice]:
                taken |= {(owner, choice)} if is_numbered[choice] else set()
                yield owner, word, labels[choice]
