"""The synthetic corpus: source lines beside another system's translations (Oele, 2018, 4.7)."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.sentences import AlignedCorpus, Sentences, split_words
from hybrid.engine.align.aligner import align_sentences
from hybrid.engine.align.priors import Knowledge
from hybrid.engine.align.settings import AlignerSettings
from hybrid.engine.lm.estimate import estimate
from hybrid.engine.lm.training import write_binary
from hybrid.engine.prepare.punctuation import with_opening_marks
from hybrid.engine.tables.builder import Wanted, write_tables
from hybrid.engine.tables.word_pairs import read_word_pairs
from hybrid.formats.extract_files import read_fields
from hybrid.formats.factors import surface_of
from hybrid.formats.pharaoh import check_links, format_links, parse_links
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.text import write_lines
from hybrid.plugins.chimera.evidence import evidence_scores

_ALIGNER = AlignerSettings("grow-diag-final-and", 3, 0.5, 0.2, 0)
MODEL_ORDER = 3
_LAYOUT = "source ||| target ||| links"


class Synthetic(NamedTuple):
    """Prepared lines without factors."""

    sources: list[str]
    targets: list[str]
    links: list[str]

    @classmethod
    def aligned(
        cls,
        sources: list[str],
        targets: list[str],
        tables: Sequence[Path],
        threads: int,
        corpus: tuple[list[str], list[str]] = ([], []),
    ) -> Synthetic:
        """So little text aligns badly alone. The word counts of phrase `tables` guide it, and a
        training `corpus` is aligned along with it."""
        sources, targets = surface_of(sources), surface_of(targets)
        source = Sentences.encode(sources + surface_of(corpus[0]))
        target = Sentences.encode(targets + surface_of(corpus[1]))
        known = (
            None if corpus[0] else Knowledge([read_word_pairs(each, threads) for each in tables])
        )
        aligner = _ALIGNER._replace(samplers=1) if corpus[0] else _ALIGNER
        links = align_sentences(source, target, aligner, threads, known)
        return cls(
            sources, targets, bytes(format_links(links)).decode().split("\n")[: len(sources)]
        )

    @classmethod
    def read(cls, path: Path) -> Synthetic:
        return cls(*([text.strip() for text in column] for column in read_fields(path, _LAYOUT)))

    def write(self, path: Path) -> None:
        write_lines(path, map(" ||| ".join, zip(*self, strict=True)))

    def extended(
        self, sources: list[str], targets: list[str], tables: Sequence[Path], threads: int
    ) -> Synthetic:
        """Align and add the pairs that it does not hold yet."""
        held = set(zip(self.sources, self.targets, strict=True))
        pairs = zip(surface_of(sources), surface_of(targets), strict=True)
        new = [pair for pair in pairs if pair not in held]
        added = self.aligned([f for f, _ in new], [e for _, e in new], tables, threads)
        return Synthetic(*(old + more for old, more in zip(self, added, strict=True)))

    def write_tables(
        self, table: Path, reordering: Sequence[str], own_tables: Sequence[Path], threads: int
    ) -> dict[str, Path]:
        """Write the phrase table, and beside it a reordering table named for each type."""
        source, target = Sentences.encode(self.sources), Sentences.encode(self.targets)
        links = parse_links(self.links, "the synthetic corpus")
        check_links(links, source.lengths, target.lengths, "the synthetic corpus")
        if not len(links.source):
            raise InputError("the second system gave no words to make a table of; check its output")
        known = [read_word_pairs(each, threads) for each in own_tables]
        kinds = {table.with_name(kind): ReorderingType.parse(kind) for kind in reordering}
        wanted = Wanted(
            phrases=table, reordering=kinds, more_scores=partial(evidence_scores, known)
        )
        write_tables(AlignedCorpus(source, target, links), wanted, threads=threads)
        return {path.name: path for path in kinds}

    def write_language_model(self, path: Path) -> None:
        text = Sentences.encode(filter(None, self.targets))
        write_binary(path, estimate(text, MODEL_ORDER, "the second system's output"))


def punctuated(targets: list[str], language: str | None) -> list[str]:
    """Give prepared lines the marks that the final output will have, so that tuning sees them."""
    return [" ".join(with_opening_marks(split_words(line), language or "")) for line in targets]
