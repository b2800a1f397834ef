"""A joined wordnet. Synsets, entries and senses are numbers."""

from collections.abc import Container, Mapping
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from hybrid.core.arrays import Array, owners_of
from hybrid.core.cache import unpack_lines
from hybrid.core.errors import InputError
from hybrid.formats.lexicon import Synset, spelt_as_lemma
from hybrid.formats.sense_corpora import ANY_PART

HYPERNYMS = ("hypernym", "instance_hypernym")
_SUPERSENSE_OF_PART = {"n": "noun.Tops", "v": "verb.stative", "a": "adj.all", "r": "adv.all"}


class Wordnet:
    def __init__(self, arrays: Mapping[str, Array], version: str, first: Wordnet | None) -> None:
        self.version = version  # a hash of its sources, for caches
        self.first = first or self  # the English one alone, on which models are trained
        self.names = unpack_lines(arrays["names"])
        self._arrays, self._vocabularies = arrays, dict[str, Vocabulary]()

    def __len__(self) -> int:
        return len(self.names)

    @property
    def languages(self) -> list[str]:
        """The first is that of the wordnet to which the others were joined."""
        return [name.partition(".")[0] for name in self._arrays if name.endswith(".entries")]

    def vocabulary(self, language: str) -> Vocabulary:
        if language not in self.languages:
            raise InputError(f"the wordnets have no words of '{language}'; add one that has")
        if language not in self._vocabularies:
            self._vocabularies[language] = Vocabulary(self, language, self._arrays)
        return self._vocabularies[language]

    def relations(self, only: Container[str] | None = None, but: Container[str] = ()) -> csr_array:
        """Return a matrix with a 1 where the row's synset has a relation to the column's."""
        kinds, rows = unpack_lines(self._arrays["relation_kinds"]), self._arrays["relations"]
        wanted = [(only is None or kind in only) and kind not in but for kind in kinds]
        sources, targets, _ = rows[np.array(wanted, bool)[rows[:, 2]]].T
        ones = np.ones(len(sources), np.float32)
        return csr_array((ones, (sources, targets)), shape=(len(self), len(self))).sign()

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The synset of each name, and of each sense key."""
        first = self.vocabulary(self.languages[0])
        keys = {key: at for key, at in zip(first.keys, first.synsets.tolist(), strict=True) if key}
        return keys | {name: at for at, name in enumerate(self.names)}

    @cached_property
    def _interlingual(self) -> list[str]:
        return unpack_lines(self._arrays["interlingual"])

    def synset(self, number: int) -> Synset:
        """Return it without examples or relations."""
        definition = self.vocabulary(self.languages[0]).definitions[number]
        return Synset(self.names[number], self._interlingual[number], definition=definition)

    @cached_property
    def _all_hypernyms(self) -> csr_array:
        return self.relations(HYPERNYMS)

    def ancestors(self, synset: int) -> list[int]:
        """Return it, and then all its hypernyms from the nearest on."""
        found, links = [synset], self._all_hypernyms
        for at in found:
            above = links.indices[links.indptr[at] : links.indptr[at + 1]].tolist()
            found += [each for each in above if each not in found]
        return found

    @cached_property
    def hypernyms(self) -> Array:
        """The first hypernym of each synset, or itself."""
        links, found = self._all_hypernyms, np.arange(len(self), dtype=np.int32)
        has_one = np.diff(links.indptr) > 0
        found[has_one] = links.indices[links.indptr[:-1][has_one]]
        return found

    @cached_property
    def supersenses(self) -> list[str]:
        """A synset that states none has its hypernym's."""
        names = unpack_lines(self._arrays["supersenses"])
        for synset in [at for at, name in enumerate(names) if not name]:
            seen, above = {synset}, int(self.hypernyms[synset])
            while not names[above] and above not in seen:
                seen.add(above)
                above = int(self.hypernyms[above])
            names[synset] = names[above] or _SUPERSENSE_OF_PART[self.names[synset][-1]]
        return names

    @cached_property
    def frequencies(self) -> Array:
        """How often each synset was tagged, in any language."""
        each = map(self.vocabulary, self.languages)
        return sum(np.bincount(v.synsets, v.frequencies, len(self)) for v in each)  # type: ignore[return-value]


class Vocabulary:
    """One language's words. The senses of an entry are adjacent, with the commonest first."""

    def __init__(self, wordnet: Wordnet, language: str, arrays: Mapping[str, Array]) -> None:
        self.wordnet, self.language = wordnet, language
        self._array = lambda name: arrays[f"{language}.{name}"]
        self.offsets = self._array("offsets")  # of each entry's senses
        self.synsets, self.frequencies = self._array("synsets"), self._array("frequencies")

    @cached_property
    def entries(self) -> list[str]:
        """Each is a lemma in lower case, a space and a part of speech. They are sorted."""
        return unpack_lines(self._array("entries"))

    @cached_property
    def entry_of_sense(self) -> Array:
        return owners_of(np.diff(self.offsets))

    @cached_property
    def lemmas(self) -> list[str]:
        return unpack_lines(self._array("lemmas"))

    @cached_property
    def keys(self) -> list[str]:
        return unpack_lines(self._array("keys"))

    @cached_property
    def definitions(self) -> list[str]:
        return unpack_lines(self._array("definitions"))

    @cached_property
    def examples(self) -> list[str]:
        return unpack_lines(self._array("examples"))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {entry: at for at, entry in enumerate(self.entries)}

    def senses(self, lemma: str, part: str = ANY_PART) -> range:
        """A lemma's entries are adjacent too, so those of every part of speech are one range."""
        stem = f"{spelt_as_lemma(lemma).lower()} "
        parts = "anrv" if part == ANY_PART else part
        found = [at for each in parts if (at := self._numbers.get(stem + each)) is not None]
        return range(self.offsets[found[0]], self.offsets[found[-1] + 1]) if found else range(0)

    def has(self, lemma: str, synset: int) -> bool:
        senses = self.senses(lemma)
        return synset in self.synsets[senses.start : senses.stop].tolist()

    @cached_property
    def members(self) -> csr_array:
        """A row for each synset, whose columns are its senses."""
        ones, senses = np.ones(len(self.synsets), np.float32), np.arange(len(self.synsets))
        return csr_array((ones, (self.synsets, senses)), shape=(len(self.wordnet), len(senses)))

    def senses_of(self, synset: int) -> list[int]:
        starts = self.members.indptr
        return self.members.indices[starts[synset] : starts[synset + 1]].tolist()

    @cached_property
    def priors(self) -> Array:
        """A weight for each sense, out of context.

        A language that has no counts borrows those of the synsets, and its order means nothing.
        """
        borrowed = np.sqrt(self.wordnet.frequencies[self.synsets])
        if self.language != self.wordnet.languages[0] and not any(self.keys):
            return (self.frequencies + borrowed + 1).astype(np.float32)
        ranks = np.arange(len(self.synsets)) - self.offsets[self.entry_of_sense]
        return (self.frequencies + 1 / np.sqrt(ranks + 1)).astype(np.float32)

    def share_of(self, sense: int) -> float:
        """Return the chance of a sense, given its lemma."""
        entry = self.entry_of_sense[sense]
        return float(
            self.priors[sense] / self.priors[self.offsets[entry] : self.offsets[entry + 1]].sum()
        )

    def sense_name(self, sense: int) -> str:
        """Return its key, or else the name of its synset."""
        return self.keys[sense] or self.wordnet.names[self.synsets[sense]]
