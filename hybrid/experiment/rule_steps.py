"""The steps that make the tables of chart systems."""

from pathlib import Path
from typing import Any

from hybrid.core.step import Job
from hybrid.engine.edit.charting import GLUE, write_flat_rules
from hybrid.engine.recipe import Recipe
from hybrid.engine.rules.hierarchical import read_marked_up, write_hierarchical
from hybrid.engine.tables.aligned_corpus import read_aligned
from hybrid.formats import on_disk
from hybrid.formats.glue import glue_rules
from hybrid.formats.rules import check_symbols
from hybrid.formats.text import read_lines, write_lines

RULES, ON_DISK = "rule-table.gz", "rule-table.ondisk"
RULE_KEYS = {"max_sentence_length", "smoothing"}
_EXAMPLES = on_disk.examples_name(ON_DISK)


def rule_files(has_source_labels: bool) -> list[str]:
    return [GLUE, RULES, *[_EXAMPLES, *on_disk.file_names(ON_DISK)] * has_source_labels]


def build_rules(
    job: Job,
    source: Path,
    target: Path,
    links: Path,
    trees: dict[str, Path],
    settings: dict[str, Any],
) -> None:
    """Rules with source labels also go on disk, since only there are those labels checked."""
    recipe = Recipe(**settings)
    corpus = read_aligned(source, target, links, recipe.max_sentence_length)
    parsed = []
    for side, text in zip(("source", "target"), corpus, strict=False):
        check_symbols(text, f"the {side} training text")  # type: ignore[arg-type]
        parsed.append(read_marked_up(read_lines(trees[side]), side)[1] if side in trees else None)
    examples = job.out / _EXAMPLES if "source" in trees else None
    glue = write_hierarchical(
        job.out / RULES, corpus, parsed, recipe.smoothing, job.threads, examples
    )
    write_lines(job.out / GLUE, glue)
    if examples:
        on_disk.pack_table(job.out / RULES, job.out / ON_DISK, job.threads, score_count=4)


def flatten(job: Job, table: Path) -> None:
    write_flat_rules(table, job.out / RULES)


def write_glue(job: Job) -> None:
    write_lines(job.out / GLUE, glue_rules())
