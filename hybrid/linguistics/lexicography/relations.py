"""Relations between the synsets of heads and their dependents, for the graph of PageRank."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from hybrid.core.atomic import check_writable
from hybrid.core.names import Name
from hybrid.formats.ukb import Relation, write_relations
from hybrid.linguistics.lexicography.treebank import read_tagged
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.wordnet.loading import load_wordnet


def treebank_relations(
    treebank: Name, output: Name, *, min_count: int = 1, wordnets: Mapping[str, Name] | None = None
) -> Path:
    """Write those that a CoNLL-U file has at least `min_count` times, for `wsd`'s `relations`."""
    check_writable(Path(output), [Path(treebank)])
    wordnet = load_wordnet(wordnets=wordnets)
    counts = Counter(
        (synsets[word.head], synset, word.relation)
        for words, synsets in read_tagged(treebank, wordnet)
        for word, synset in zip(words, synsets, strict=True)
        if word.head >= 0 and NO_SENSE != synset != synsets[word.head] != NO_SENSE
    )
    relations = (
        Relation(wordnet.names[head], wordnet.names[dependent], kind, count)
        for (head, dependent, kind), count in counts.most_common()
        if count >= min_count
    )
    write_relations(Path(output), relations, "treebank")
    return Path(output)
