"""Word links between sentences that are already cut into words."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.sentences import Links, Sentences
from hybrid.core.threads import thread_count
from hybrid.engine.align.aligner import align_sentences
from hybrid.engine.align.priors import Knowledge
from hybrid.engine.recipe import Recipe
from hybrid.formats.conllu import Word
from hybrid.formats.factors import escape
from hybrid.formats.pharaoh import check_links, read_links

type Side = Sequence[Sequence[Word]]

# In a small corpus, the forms of a word must share what is learned of them.
_SMALL_CORPUS, _STEM_LENGTH = 5000, 5


def link_words(
    source: Side, target: Side, known: Knowledge | None = None, threads: int | None = None
) -> Links:
    """`known` is what a model has learned of the two languages."""
    aligner = Recipe.resolve({"preset": "moses"}, "align").aligner
    if len(source) < _SMALL_CORPUS and not known:
        aligner, known = aligner._replace(stem_length=_STEM_LENGTH), Knowledge([])
    return align_sentences(
        _encoded(source), _encoded(target), aligner, thread_count(threads), known
    )


def read_word_links(path: Name, source: Side, target: Side) -> Links:
    links = read_links(Path(path))
    if len(links.offsets) - 1 != len(source):
        raise InputError(
            f"{path}: has {len(links.offsets) - 1} lines for {len(source)} sentences; give a line "
            "of links for each"
        )
    first, second = (np.array([len(words) for words in side], int) for side in (source, target))
    check_links(links, first, second, str(path))
    return links


def _encoded(side: Side) -> Sentences:
    return Sentences.encode(escape(" ".join([word.token for word in words])) for words in side)
