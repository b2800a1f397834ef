"""A decoded batch: arrays for tuning, and words for everyone else."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

import numpy as np

from hybrid.core.arrays import Array, dense_ranks, offsets_of, owners_of, ranges
from hybrid.core.sentences import Links, Sentences
from hybrid.core.translation import Phrase, TableEntry, Translation
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.options import FROM_UNKNOWN, FROM_XML, Options
from hybrid.engine.decode.search.derivations import Derivations
from hybrid.engine.decode.source import SourceBatch


@dataclass
class DecodedBatch:
    model: Model
    source: SourceBatch
    options: Options
    derivations: Derivations

    @cached_property
    def _places(self) -> tuple[Array, Array, Array]:
        """The option and position of every output word, and where each derivation's start."""
        used = self.derivations.steps["option"]
        lengths = self.options.length[used]
        offsets = offsets_of(lengths)[self.derivations.step_offsets]
        return used[owners_of(lengths)], ranges(np.zeros_like(lengths), lengths), offsets

    def word_keys(self) -> tuple[Array, Array]:
        """Return a hash of every printed word, and where each derivation's words start."""
        option, position, offsets = self._places
        return self.options.word_keys(self.model.printed_factors)[option, position], offsets

    def sentences(self) -> Sentences:
        """Return the first factor of each derivation's words."""
        option, position, offsets = self._places
        words, tokens = self._spelt(self.options.words[option, position, 0])
        return Sentences(words, tokens, offsets)

    def links(self) -> Links:
        """Return each derivation's word links."""
        steps, step_offsets = self.derivations.steps, self.derivations.step_offsets
        inner, bounds = self.options.links(self.model)
        counts = np.diff(bounds)[steps["option"]]
        links, step = inner[ranges(bounds[steps["option"]], counts)], owners_of(counts)
        written = offsets_of(self.options.length[steps["option"]])
        before = written[:-1] - np.repeat(written[step_offsets[:-1]], np.diff(step_offsets))
        source, target = links[:, 0] + steps["start"][step], links[:, 1] + before[step]
        return Links(source, target, offsets_of(counts)[step_offsets])

    def take(self, rows: Array) -> DecodedBatch:
        return DecodedBatch(self.model, self.source, self.options, self.derivations.take(rows))

    def translations(self, with_phrases: bool) -> list[list[Translation]]:
        """Return each sentence's translations, best first."""
        words, found = self._words(), self.derivations
        lists: list[list[Translation]] = [[] for _ in range(len(self.source.offsets) - 1)]
        rows = zip(
            found.sentence.tolist(), found.scores.tolist(), found.features.tolist(), strict=True
        )
        spans = pairwise(self._places[2].tolist())
        segmented = self._phrases() if with_phrases else [()] * len(found.sentence)
        sparse = self._named_sparse_scores()
        for index, (sentence, score, features) in enumerate(rows):
            start, end = next(spans)
            named = self.model.features.named(features)
            if index in sparse:
                named = _with_sparse(named, sparse[index])
            translation = Translation(tuple(words[start:end]), score, named, segmented[index])
            lists[sentence].append(translation)
        return lists

    def sparse_scores(self) -> tuple[Array, Array, Array]:
        """Return the derivation, the index among the sparse names, and the value of each."""
        found = self.derivations
        step, names, values = self.options.take(found.steps["option"]).sparse_scores(self.model)
        return owners_of(np.diff(found.step_offsets))[step], names, values

    def _named_sparse_scores(self) -> dict[int, Counter[str]]:
        totals: dict[int, Counter[str]] = defaultdict(Counter)
        if names := self.model.features.sparse_names:
            columns = (column.tolist() for column in self.sparse_scores())
            for derivation, name, value in zip(*columns, strict=True):
                totals[derivation][names[name]] += value
        return totals

    def _words(self) -> list[str]:
        option, position, _ = self._places
        columns = []
        for factor in self.model.printed_factors:
            spelt, index = self._spelt(self.options.words[option, position, factor])
            columns.append(np.array(spelt, object)[index].tolist())
        words = columns[0]
        if len(columns) > 1:
            words = ["|".join(filter(None, fields)) for fields in zip(*columns, strict=True)]
        if self.model.settings.mark_unknown:
            for at in np.flatnonzero(self.options.origin[option] == FROM_UNKNOWN).tolist():
                words[at] = f"UNK{words[at]}"
        return words

    def _spelt(self, hashes: Array) -> tuple[list[str], Array]:
        """Return the distinct words, and which each hash is."""
        index, examples = dense_ranks(hashes)
        spelt = {0: ""} | self.source.spellings | self.model.spell(hashes[examples])
        return [spelt[word] for word in hashes[examples].tolist()], index

    def _phrases(self) -> list[tuple[Phrase, ...]]:
        steps = self.derivations.steps
        distinct, index = np.unique(steps["option"], return_inverse=True)
        described = self._describe(self.options.take(distinct))
        spans = zip(index.tolist(), steps["start"].tolist(), steps["end"].tolist(), strict=True)
        derivations = []
        for count in np.diff(self.derivations.step_offsets).tolist():
            phrases, at = [], 0
            for option, start, end in islice(spans, count):
                length, origin, inner, entries = described[option]
                links = tuple([(start + source, at + target) for source, target in inner])
                phrases.append(
                    Phrase(range(start, end), range(at, at + length), origin, links, entries)
                )
                at += length
            derivations.append(tuple(phrases))
        return derivations

    def _describe(self, options: Options) -> list[tuple[int, str, list, tuple[TableEntry, ...]]]:
        """Return each option's length, origin, links and table entries."""
        origins = {FROM_XML: "xml", FROM_UNKNOWN: "unknown"} | dict(enumerate(self.model.tables))
        links, offsets = (array.tolist() for array in options.links(self.model))
        entries: list[tuple[TableEntry, ...]] = [()] * len(options.group)
        for index, (name, table) in enumerate(self.model.tables.items()):
            users = np.flatnonzero(options.entries[:, index] >= 0)
            used = options.entries[users, index]
            columns = users, table.lines[used], table.entries.scores[used]
            for user, line, scores in zip(*(column.tolist() for column in columns), strict=True):
                entries[user] += (TableEntry(name, line, tuple(scores)),)
        return [
            (length, origins[origin], sorted(links[offsets[row] : offsets[row + 1]]), entries[row])
            for row, (length, origin) in enumerate(
                zip(options.length.tolist(), options.origin.tolist(), strict=True)
            )
        ]


def _with_sparse(
    dense: dict[str, tuple[float, ...]], sparse: Counter[str]
) -> dict[str, tuple[float, ...]]:
    """Each table's sparse scores follow its dense ones."""
    named = {}
    for feature, values in dense.items():
        named[feature] = values
        named |= {
            name: (sparse[name],) for name in sorted(sparse) if name.startswith(f"{feature}_")
        }
    return named
