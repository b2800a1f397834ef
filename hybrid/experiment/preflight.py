"""Checking the user's data before any long work."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.core.sentences import Sentences
from hybrid.engine.lm.estimate import check_text
from hybrid.evaluation.metrics.base import MetricSettings
from hybrid.evaluation.metrics.registry import create_metrics
from hybrid.evaluation.report.view import read_tags
from hybrid.evaluation.test_set import TestSet
from hybrid.experiment.config import Data, System
from hybrid.formats.factors import select_factors
from hybrid.formats.pharaoh import check_links, read_links
from hybrid.formats.text import UTF8, each_line, require_same_length

log = logging.getLogger(__name__)


def check_data(data: Data, systems: Sequence[System], metrics: Sequence[str] = ()) -> None:
    held_out = {corpus: corpus.read() for corpus in data.held_out.values()}
    for test in data.tests.values() if metrics else ():
        sources, references = held_out[test]
        wanted = TestSet(test.target.name, [[line] for line in references], data.target, sources)
        create_metrics(metrics, wanted, MetricSettings())
        read_tags(None if data.tokenized else test.conllu[1], wanted, UTF8)
    systems = [system for system in systems if not system.ini]
    if not (data.train and systems):
        return
    line_count = data.train.line_count()
    for system in systems:
        for _, factors in system.recipe.reordering_models:
            if max(map(len, factors)) > 1:
                log.warning("Moses never matches reordering on %s: use one factor a side.", factors)
    links = read_links(data.alignment) if data.alignment else None
    if links:
        counts = len(links.offsets) - 1, line_count
        require_same_length(str(data.alignment), counts[0], str(data.train.source), counts[1])
    # A plugin may add factors, so only the systems without one say what the text must have.
    recipes = [
        system.recipe
        for system in systems
        if all(each.comes_last for each in system.plugins.values())
    ]
    highest_source = max([0, *(recipe.highest_source_factor for recipe in recipes)])
    highest_target = max([0, *(recipe.highest_target_factor for recipe in recipes)])
    if not data.tokenized:
        if highest_source or highest_target:
            raise InputError(
                f"{data.train.source}: raw text has only factor 0, but the settings use factor "
                f"{max(highest_source, highest_target)}; give prepared text and say `tokenized`"
            )
        return
    paths, encoding = (data.train.source, data.train.target), data.train.encoding
    source = _factored(each_line(paths[0], encoding), highest_source, paths[0])
    target = _factored(each_line(paths[1], encoding), highest_target, paths[1])
    for factor in {0, *(factor for recipe in recipes for factor, _ in recipe.language_models)}:
        check_text(select_factors(target, [factor], ""), str(data.train.target))
    if links:
        check_links(links, source.lengths, target.lengths, str(data.alignment))
    for corpus, (sources, references) in held_out.items():
        _factored(sources, highest_source, corpus.source)
        _factored(references, 0, corpus.target)


def _factored(lines: Iterable[str], highest: int, path: Path) -> Sentences:
    return select_factors(Sentences.encode(lines), range(highest + 1), str(path))
