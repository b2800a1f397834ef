"""All that is learned from a parsed, word-aligned corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hybrid.core.sentences import Links
from hybrid.formats.conllu import Sentence
from hybrid.formats.sentence_breaks import sentence_spans
from hybrid.linguistics.inflection import lemmas_of_forms
from hybrid.linguistics.transfer.analysis import analyse
from hybrid.linguistics.transfer.forest import Forest
from hybrid.linguistics.transfer.generation import Generator
from hybrid.linguistics.transfer.language import language_named
from hybrid.linguistics.transfer.morphology import Morphology
from hybrid.linguistics.transfer.projection import Pair, project
from hybrid.linguistics.transfer.segmenting import Line, Segmenter, learn_contractions
from hybrid.linguistics.transfer.transfer import Transfer
from hybrid.linguistics.transfer.tree_model import TreeModel


class Model(NamedTuple):
    languages: list[str]  # source and target
    counts: list[dict[str, int]]  # of each one's forms, if it has compounds to split
    contractions: dict[str, str]  # of the target
    transfer: Transfer
    generator: Generator

    def segmenter(self, side: int) -> Segmenter:
        return Segmenter(language_named(self.languages[side]), self.counts[side])


def learn(
    languages: list[str], sides: Sequence[list[Sentence]], links: Links, threads: int
) -> tuple[Model, list[str]]:
    """Return the model, and the target's sentences as generation spells their words."""
    counts = list(map(_form_counts, languages, sides, strict=True))
    segmenters = list(map(Segmenter, map(language_named, languages), counts, strict=True))
    lines = [list(map(each.segment, side)) for each, side in zip(segmenters, sides, strict=True)]
    trees = [
        [analyse(line.words, each.language) for line in side]
        for each, side in zip(segmenters, lines, strict=True)
    ]
    pairs = [
        Pair.linked(
            trees[0][at],
            trees[1][at],
            _word_links(lines[0][at], lines[1][at], linked),
            [place for place, word in enumerate(lines[1][at].words) if word.form == ","],
        )
        for at in range(len(trees[0]))
        if (linked := links.pairs(at))
    ]
    source, projected = Forest([pair.source for pair in pairs]), project(pairs)
    both = Forest([*projected, *trees[1]], source)
    word_list = lemmas_of_forms(segmenters[1].language.code)
    morphology = Morphology.learn(both.nodes[len(source) :], word_list)
    model = Model(
        languages,
        counts,
        learn_contractions(sides[1], lines[1]),
        Transfer.fit(source, Forest(projected), TreeModel.learn(both), threads),
        Generator.fit(both, morphology, threads),
    )
    texts = ([word.form for word in line.words] for line in lines[1])
    return model, [" ".join(each[s.start : s.stop]) for each in texts for s in sentence_spans(each)]


def _form_counts(language: str, sentences: list[Sentence]) -> dict[str, int]:
    if not language_named(language).joints:
        return {}
    return Counter(word.form.lower() for sentence in sentences for word in sentence.words)


def _word_links(source: Line, target: Line, links: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A token's link is that of all its words."""
    firsts, seconds = ({token: [] for token in line.tokens} for line in (source, target))  # type: ignore[var-annotated]
    for words, line in (firsts, source), (seconds, target):
        for at, token in enumerate(line.tokens):
            words[token].append(at)
    return [(f, e) for first, second in links for f in firsts[first] for e in seconds[second]]
