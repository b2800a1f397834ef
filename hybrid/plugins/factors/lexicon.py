"""A bilingual lexicon of word forms, to add to the training data (Simov et al., 2016, §3)."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.core.sentences import split_words
from hybrid.core.step import Job
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.formats.factors import surface_of
from hybrid.formats.languages import base_language
from hybrid.formats.pharaoh import read_links
from hybrid.formats.text import read_lines, write_lines
from hybrid.linguistics.inflection import Inflector
from hybrid.linguistics.wordnet.loading import load_wordnet

PARTS = "source", "target", "links"
_LEAST_CHANCE = 0.5  # of an inflected pair, against the best for its source form
_TRANSLATIONS = 3  # from the wordnet, of each lemma and part of speech


def build_lexicon(
    job: Job,
    pairs: list[tuple[str, str]] | None,
    languages: list[str],
    source: Path,
    target: Path,
    links: Path,
    wordnet: dict[str, Any] | None = None,
) -> None:
    """Without `pairs` of lemmas, take the wordnet's. The corpus shows which endings correspond."""
    codes, tokenizers = list(map(base_language, languages)), list(map(tokenizer_for, languages))
    lemmas = _from_wordnet(codes, wordnet["terms"]) if wordnet else pairs or []
    terms = [
        (
            tuple(tokenizers[0].tokenize(first).split()),
            tuple(tokenizers[1].tokenize(second).split()),
        )
        for first, second in lemmas
    ]
    terms = list(dict.fromkeys(filter(all, terms)))
    inflector = Inflector(codes, _word_translations(source, target, links))
    variants = (each for term in terms for each in inflector.variants(*term))
    terms = list(dict.fromkeys([*terms, *((f, e) for f, e, p in variants if p >= _LEAST_CHANCE)]))
    for side in 0, 1:
        write_lines(job.out / PARTS[side], (" ".join(term[side]) for term in terms))
    write_lines(
        job.out / PARTS[2],
        (
            " ".join(f"{f}-{e}" for f in range(len(first)) for e in range(len(second)))
            for first, second in terms
        ),
    )


def _from_wordnet(languages: list[str], terms: list[Path]) -> Iterator[tuple[str, str]]:
    """Pair each lemma with the words of its commonest sense, if the other language has it."""
    source, target = map(load_wordnet(languages, terms=terms).vocabulary, languages)
    order = np.lexsort((-source.priors, source.entry_of_sense))
    for sense in order[source.offsets[:-1]].tolist():
        members = sorted(target.senses_of(source.synsets[sense]), key=lambda at: -target.priors[at])
        for member in members[:_TRANSLATIONS]:
            yield source.lemmas[sense].replace("_", " "), target.lemmas[member].replace("_", " ")


def _word_translations(source: Path, target: Path, links: Path) -> list[tuple[str, str, float]]:
    sides = [list(map(split_words, surface_of(read_lines(path)))) for path in (source, target)]
    found = read_links(links)
    places = zip(found.sentence.tolist(), found.source.tolist(), found.target.tolist(), strict=True)
    counts = Counter(
        (sides[0][line][first], sides[1][line][second]) for line, first, second in places
    )
    totals = Counter(first for first, _ in counts.elements())
    return [(first, second, count / totals[first]) for (first, second), count in counts.items()]
