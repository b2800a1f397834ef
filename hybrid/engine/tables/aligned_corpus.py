"""Reading a prepared corpus for training."""

import logging
from pathlib import Path

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.sentences import AlignedCorpus, Links, Sentences
from hybrid.engine.align.aligner import align_sentences
from hybrid.engine.align.settings import AlignerSettings
from hybrid.engine.prepare.cleaning import MAX_LENGTH_RATIO, fit_for_training
from hybrid.engine.tables.settings import FactorMap
from hybrid.formats.factors import select_factors
from hybrid.formats.pharaoh import check_links, read_links
from hybrid.formats.text import each_line

log = logging.getLogger(__name__)


def align_corpus(
    source: Path,
    target: Path,
    max_length: int,
    settings: AlignerSettings,
    threads: int,
    factors: str = "0-0",
) -> Links:
    """Link the pairs that are fit for training. The other lines are empty."""
    sources, targets, kept = _read_corpus(source, target, max_length)
    wanted = FactorMap.parse(factors)
    sources = select_factors(sources.only(kept), wanted.input, "corpus")
    targets = select_factors(targets.only(kept), wanted.output, "corpus")
    return align_sentences(sources, targets, settings, threads)


def read_aligned(
    source: Path, target: Path, links: Path, max_length: int, quietly: bool = False
) -> AlignedCorpus:
    """The pairs that are unfit for training come back empty."""
    sources, targets, kept = _read_corpus(source, target, max_length)
    found = read_links(links)
    check_links(found, sources.lengths, targets.lengths, str(links))
    if not (quietly or kept.all()):
        log.info(
            "  left out %d of %d pairs: empty, over %d tokens, or over %d times the other side",
            *((~kept).sum(), len(kept), max_length, MAX_LENGTH_RATIO),
        )
    found = found.only(kept)
    if not len(found.source):
        raise InputError(f"{links}: no training pair has a link; check the corpus and alignment")
    return AlignedCorpus(sources.only(kept), targets.only(kept), found)


def surface(corpus: AlignedCorpus) -> AlignedCorpus:
    """Return it with only the first factor of each word."""
    source, target = (select_factors(side, [0], "corpus") for side in corpus[:2])
    return AlignedCorpus(source, target, corpus.links)


def _read_corpus(source: Path, target: Path, max_length: int) -> tuple[Sentences, Sentences, Array]:
    sources, targets = (Sentences.encode(each_line(path)) for path in (source, target))
    kept = fit_for_training(sources.lengths, targets.lengths, max_length)
    if not kept.any():
        raise InputError(
            f"none of the {len(kept)} training pairs has 1 to {max_length} tokens on both sides in "
            f"a ratio of at most {MAX_LENGTH_RATIO}; give one sentence per line"
        )
    return sources, targets, kept
