"""The graph of synsets that PageRank walks."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hybrid.core.arrays import Array
from hybrid.core.cache import cached
from hybrid.core.errors import InputError
from hybrid.core.fingerprint import file_fingerprint
from hybrid.formats.text import require_file
from hybrid.formats.ukb import read_related
from hybrid.linguistics.senses.glosses import glosses_of
from hybrid.linguistics.wordnet.model import Wordnet

_LEAST_SHARE = 0.3  # that a gloss word's commonest sense must have, to be linked


class Graph(NamedTuple):
    """Undirected, with both directions listed."""

    offsets: Array  # int32 (n_synsets + 1,)
    neighbours: Array  # int32


def graph_of(wordnet: Wordnet, relations: Sequence[Path] = ()) -> Graph:
    """`relations` are files of further links, in UKB's format."""
    versions = tuple(file_fingerprint(require_file(file)) for file in relations)
    return _loaded(wordnet, tuple(relations), versions)


@lru_cache(2)
def _loaded(wordnet: Wordnet, relations: tuple[Path, ...], versions: tuple[str, ...]) -> Graph:
    return Graph(**cached(_compile, [wordnet.version, versions], wordnet, relations))


def _compile(wordnet: Wordnet, relations: Sequence[Path]) -> dict[str, Array]:
    links = sum((_further(wordnet, file) for file in relations), wordnet.relations())
    links += _gloss_links(wordnet)
    links = (links + links.T).tocoo()
    apart = links.row != links.col
    links = csr_array((links.data[apart], (links.row[apart], links.col[apart])), links.shape)
    return {"offsets": links.indptr.astype(np.int32), "neighbours": links.indices.astype(np.int32)}


def _further(wordnet: Wordnet, file: Path) -> csr_array:
    pairs = []
    for number, *names in read_related(file):
        for name in (name for name in names if name not in wordnet.numbers):
            raise InputError(
                f"{file}:{number}: the wordnet has no synset '{name[:60]}'; use the wordnet that "
                "the file was made with"
            )
        pairs.append([wordnet.numbers[name] for name in names])
    ends = np.array(pairs, np.int32).reshape(-1, 2).T
    return csr_array((np.ones(len(pairs)), tuple(ends)), (len(wordnet), len(wordnet)))


def _gloss_links(wordnet: Wordnet) -> csr_array:
    """UKB also links each synset to the hand-tagged senses in its gloss. WordNet itself has no
    such tags, so here a gloss word stands for its commonest sense, if that is common enough."""
    vocabulary = wordnet.vocabulary(wordnet.languages[0])
    glosses, columns, synsets = glosses_of(vocabulary), [], []
    for column, word in enumerate(glosses.words):
        priors = vocabulary.priors[senses := vocabulary.senses(word)]
        if senses and priors.max() >= _LEAST_SHARE * priors.sum():
            columns.append(column)
            synsets.append(vocabulary.synsets[senses[priors.argmax()]])
    shape = len(glosses.words), len(wordnet)
    meanings = csr_array((np.ones(len(columns)), (columns, synsets)), shape)
    return glosses.definitions @ meanings
