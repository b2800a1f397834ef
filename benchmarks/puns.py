"""Pun location and interpretation. The first 800 texts are for tuning, and the rest for testing."""

from pathlib import Path

import cyclopts
import numpy as np
from fitting import likeliest

import hybrid
from hybrid.formats.puns import read_jokes
from hybrid.formats.sense_corpora import read_keys
from hybrid.formats.text import write_lines
from hybrid.linguistics.puns.cues import Reader
from hybrid.linguistics.puns.tagging import tag
from hybrid.linguistics.vectors import load_vectors

TUNING_TEXTS = 800
SPLITS = "none", "half", "punctuation", "optimal"
_FOLDS = 5
app = cyclopts.App()


def _files(data: Path, task: int) -> tuple[Path, dict[str, list[str]]]:
    stem = f"subtask{task}-homographic-test"
    return next(data.glob(f"{stem}.xml*")), read_keys(data / f"{stem}.gold")


def _tuning_ids(data: Path) -> set[str]:
    jokes = read_jokes(_files(data, 2)[0])[:TUNING_TEXTS]
    return {name for joke in jokes for name in (joke.name, *joke.ids)}


@app.command
def accuracy(data: Path, /, *, work: Path, wordnet: Path | None = None) -> None:
    """Print each method's precision and coverage, on the test texts and on all."""
    work.mkdir(parents=True, exist_ok=True)
    tuning, wordnets = _tuning_ids(data), {"en": wordnet} if wordnet else {}
    methods = [{"method": name} for name in ("cues", "mfs", "random")]
    methods += [{"split": name} for name in SPLITS]
    baselines = [{"method": name} for name in ("last-word", "random-word")]
    for task, solve, choices in (
        (2, hybrid.locate_puns, methods + baselines),
        (3, hybrid.interpret_puns, methods),
    ):
        file, keys = _files(data, task)
        for name, ids in ("test", keys.keys() - tuning), ("all", keys):
            write_lines(work / name, (" ".join([each, *keys[each]]) for each in ids))
        for choice in choices:
            answers = solve(file, wordnets=wordnets, **choice)
            scores = (hybrid.score_puns(answers, work / name) for name in ("test", "all"))
            cells = (f"{each['precision']:.2f} ({each['coverage']:.1f})" for each in scores)
            print(solve.__name__, *choice.values(), *cells, sep=" | ", flush=True)


@app.command
def tune(data: Path, /) -> None:
    """Print the weights of the default method, and their cross-validated accuracy."""
    vocabulary, tuning = hybrid.load_wordnet().vocabulary("en"), _tuning_ids(data)
    reader = Reader(vocabulary, load_vectors("en"))
    file, keys = _files(data, 2)
    jokes = [joke for joke in read_jokes(file) if joke.name in tuning]
    found = zip(jokes, map(reader.word_measures, tag(jokes, 1)), strict=True)
    _fit([(m, [[joke.ids[at]] == keys[joke.name] for at in places]) for joke, (places, m) in found])

    file, keys = _files(data, 3)
    jokes = [j for j in read_jokes(file) if j.name in tuning and j.ids[j.puns[0]] in keys]
    places = [(number, joke.puns[0]) for number, joke in enumerate(jokes)]
    examples = []
    for joke, (pairs, measures) in zip(
        jokes, reader.pair_measures(tag(jokes, 1), places), strict=True
    ):
        one, other = (each.split(";") for each in keys[joke.ids[joke.puns[0]]])
        named = ([vocabulary.keys[sense] for sense in pair] for pair in pairs)
        right = [(a in one and b in other) or (b in one and a in other) for a, b in named]
        examples.append((measures, right))
    _fit(examples)


def _fit(examples: list[tuple[dict, list[bool]]]) -> None:
    """Each example has the measures of its candidates, and says which are right."""
    names = list(examples[0][0])
    usable = [
        (np.column_stack([*m.values()]), np.array(right)) for m, right in examples if any(right)
    ]
    hits = 0
    for fold in range(_FOLDS):
        weights = likeliest([each for at, each in enumerate(usable) if at % _FOLDS != fold])
        hits += sum(right[(rows @ weights).argmax()] for rows, right in usable[fold::_FOLDS])
    print(f"{100 * hits / len(examples):.1f}% of {len(examples)}; {len(usable)} can be right")
    print(dict(zip(names, likeliest(usable).round(1).tolist(), strict=True)))


if __name__ == "__main__":
    app()
