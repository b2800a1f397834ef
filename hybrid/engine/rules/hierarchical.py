"""Hierarchical and syntactic rules with the defaults of Moses's extract-rules (Chiang, 2007)."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.sentences import Links, Sentences
from hybrid.core.threads import thread_count
from hybrid.engine.rules.blocks import Trees, consistent_blocks
from hybrid.engine.rules.counting import count_all
from hybrid.engine.rules.cutting import Conditions
from hybrid.engine.rules.extraction import Extraction
from hybrid.engine.rules.scoring import ScoredRules
from hybrid.engine.tables.extracting import links_for
from hybrid.engine.tables.linkage import link_corpus
from hybrid.engine.tables.settings import Smoothing
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.glue import glue_rules
from hybrid.formats.markup import parse_markup
from hybrid.formats.rules import check_symbols
from hybrid.formats.text import write_lines

type Name = str | PathLike[str]
MAX_SPAN = 10
_MOSES = Conditions(
    max_symbols=5,
    max_target_symbols=MAX_SPAN,
    max_gaps=2,
    min_gap_words=2,
    allows_bare_gaps=False,
    shares_weight=True,
    needs_frame=False,
)


def write_hierarchical(
    path: Path,
    corpus: tuple[Sentences, Sentences, Links],
    trees: Sequence[Trees | None],
    smoothing: Smoothing,
    threads: int,
    examples: Path | None = None,
) -> list[str]:
    """Write the rule table, and return its glue rules. `trees` are those of the two sides."""
    texts, linkage = corpus[:2], link_corpus(*corpus)
    blocks = consistent_blocks(linkage, texts, trees, MAX_SPAN)
    extraction = Extraction(texts, linkage, blocks, _MOSES, threads)
    rules = ScoredRules(count_all(extraction), extraction, threads)
    rules.write(path, smoothing=smoothing)
    if examples:
        rules.write_examples(examples)
    if trees[1] is None:
        return glue_rules()
    lines = list(zip(trees[1], texts[1].lengths.tolist(), strict=True))
    labels = {each.label for tree, length in lines if length for each in tree}
    return glue_rules(
        labels, {c.label for tree, length in lines for c in tree if c[:2] == (0, length)}
    )


def read_marked_up(lines: Sequence[str], name: object) -> tuple[Sentences, Trees]:
    """Read prepared lines with Moses's tree markup."""
    markups = [parse_markup(line, f"{name}:{at}") for at, line in enumerate(lines, 1)]
    for at, markup in enumerate(markups, 1):
        for label in (c.label for c in markup.constituents if set(c.label) & set("[]| \t")):
            raise InputError(f"{name}:{at}: the label '{label}' cannot stand in a rule; rename it")
    text = Sentences.encode(" ".join(markup.words) for markup in markups)
    return text, [markup.constituents for markup in markups]


def extract_rules(
    corpus: Name,
    source: str,
    target: str,
    alignment: Name,
    output: Name,
    *,
    source_syntax: bool = False,
    target_syntax: bool = False,
    glue: Name | None = None,
    smoothing: Smoothing = "none",
    threads: int | None = None,
) -> None:
    """Write the scored rule table of a prepared corpus, and with `glue` its glue grammar.

    A side with syntax is in Moses's tree markup.
    """
    files = CorpusFiles.find(Path(corpus), source, target)
    for path in filter(None, [output, glue]):
        check_writable(Path(path), inputs=[files.source, files.target, Path(alignment)])
    texts, trees = list[Sentences](), list[Trees | None]()
    for lines, file, has_syntax in zip(
        files.read(), (files.source, files.target), (source_syntax, target_syntax), strict=True
    ):
        text, found = read_marked_up(lines, file) if has_syntax else (Sentences.encode(lines), None)
        if found is not None and not any(found):
            raise InputError(f'{file}: has no <tree label="..."> markup; add it, or use no syntax')
        check_symbols(text, file)
        texts.append(text)
        trees.append(found)
    aligned = texts[0], texts[1], links_for(texts[0], texts[1], alignment, files.source)
    rules = write_hierarchical(Path(output), aligned, trees, smoothing, thread_count(threads))
    if glue:
        write_lines(Path(glue), rules)
