"""Unique links as a phrase table."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.formats.dictionary import read_dictionary
from hybrid.formats.factors import escape
from hybrid.formats.table_kind import INDICATOR
from hybrid.formats.text import write_lines
from hybrid.linguistics.sketches.files import read_parsed
from hybrid.linguistics.sketches.links import find_links
from hybrid.linguistics.sketches.phrases import PhrasePair, phrase_pairs
from hybrid.linguistics.sketches.sketch import sketches_of

SCORE_COUNT = 3  # the share of its source's strength, the Dice coefficient, and a constant


def write_table(path: Path, pairs: Iterable[PhrasePair]) -> None:
    best: dict[tuple, dict[tuple, PhrasePair]] = defaultdict(dict)
    for pair in sorted(pairs, key=lambda pair: pair.score):
        best[pair.source.tokens][pair.target.tokens] = pair
    if not best:
        raise InputError(
            "no unique link pairs two phrases; give larger corpora, or a fuller dictionary"
        )
    rows = []
    for rivals in best.values():
        total = sum(2**pair.score for pair in rivals.values())
        for source, target, score in rivals.values():
            ends = [0, len(target.tokens) - 1]
            ends = ends if source.word_comes_first == target.word_comes_first else ends[::-1]
            sides = (" ".join(map(escape, each.tokens)) for each in (source, target))
            scores = f"{2**score / total:g} {2 ** (score - 14):g} {INDICATOR}"
            links = f"0-{ends[0]} {len(source.tokens) - 1}-{ends[1]}"
            rows.append(" ||| ".join([*sides, scores, links]))
    write_lines(path, sorted(rows))


def sketch_table(source: Name, target: Name, dictionary: Name, output: Name) -> Path:
    """Write the collocations of two CoNLL-U corpora that unique links pair, for `add_table`."""
    check_writable(Path(output), map(Path, (source, target, dictionary)))
    pairs = read_dictionary(Path(dictionary), "source", "target")
    sources, targets = read_parsed(source), read_parsed(target)
    links = find_links(sketches_of(sources), sketches_of(targets), pairs)
    write_table(Path(output), phrase_pairs(links, sources, targets))
    return Path(output)
