"""All that the report shows about one test set, as values that JSON can hold."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.evaluation.metrics.tokens import Words
from hybrid.evaluation.report import analysis
from hybrid.evaluation.scoring import Evaluation, Scores
from hybrid.evaluation.test_set import TestSet
from hybrid.formats.conllu import read_conllu
from hybrid.formats.parsed_lines import by_line

Tagged = list[list[tuple[str, str]]]
_MOST_GROUPS = 200  # a longer table helps nobody; `--by` prints all


def read_tags(path: Path | None, test: TestSet, encoding: str) -> Tagged | None:
    """Return the written tokens of each first reference, each with the tag of its first word."""
    if path is None:
        return None
    sentences = read_conllu(path, encoding)
    if len(sentences) != len(test):
        sentences = by_line(sentences, [each[0] for each in test.references], str(path), test.name)
    return [
        [(form, sentence.words[span.start].upos or "_") for form, span in sentence.tokens]
        for sentence in sentences
    ]


def view_of(
    evaluation: Evaluation, scores: Scores, tagged: Tagged | None, training: list[str] | None
) -> dict[str, Any]:
    """Words are as frequent as in the `training` text, or else in the reference."""
    test, split = evaluation.test, Words(evaluation.test.language, evaluation.settings)
    outputs = {name: list(map(split, runs[0])) for name, runs in evaluation.systems.items()}
    references = [list(map(split, each)) for each in test.references]
    first = [each[0] for each in references]
    key = next(
        (key for key in ("chrf", "chrf++") if key in evaluation.metrics),
        next(iter(evaluation.metrics)),
    )
    return {
        "name": test.name,
        "scores": scores.as_json(),
        "breakdowns": list(_breakdowns(evaluation, split, first, outputs, tagged, training)),
        "has_tags": bool(tagged),
        "ngrams": analysis.telling_ngrams(references, outputs),
        "segments": {
            "sources": test.sources,
            "references": test.references,
            "systems": list(outputs),
            "outputs": [runs[0] for runs in evaluation.systems.values()],
            "metric": scores.metrics[key],
            "scores": np.nan_to_num(evaluation.group_scores(key)).round(2).tolist(),
        },
    }


def _breakdowns(
    evaluation: Evaluation,
    split: Words,
    reference: analysis.Text,
    outputs: Mapping[str, analysis.Text],
    tagged: Tagged | None,
    training: list[str] | None,
) -> Iterator[tuple[str, str, str, analysis.Breakdown]]:
    """Yield each one's heading, what its values mean, what it counts, and its rows."""
    test, metric = evaluation.test, next(iter(evaluation.metrics.values())).label
    counts = _frequencies(training, split) if training else Counter(chain.from_iterable(reference))
    counted = "training text" if training else "reference"
    meaning = f"F-measure of words, by how often the {counted} has them"
    yield "Word frequency", meaning, "Words", analysis.by_frequency(reference, outputs, counts)
    meaning = f"{metric}, by the words in the reference"
    yield "Sentence length", meaning, "Segments", analysis.by_length(evaluation, reference)
    if tagged:
        words = [[(word, tag) for form, tag in each for word in split(form)] for each in tagged]
        meaning = "Share of the reference's words that the output has"
        yield "Part of speech", meaning, "Words", analysis.by_tag(words, outputs)
    for heading, labels in ("Domain", test.domains), ("Document", test.documents):
        if labels and 1 < len(order := list(dict.fromkeys(labels))) <= _MOST_GROUPS:
            yield heading, metric, "Segments", analysis.by_label(evaluation, labels, order)


def _frequencies(lines: list[str], split: Words) -> Counter[str]:
    """Each distinct run of characters is split once, as training text can be long."""
    counts: Counter[str] = Counter()
    for chunk, count in Counter(chunk for line in lines for chunk in line.split()).items():
        for word in split(chunk):
            counts[word] += count
    return counts
