"""The helpdesk sets, cut into lines for tuning and lines for testing, and experiments on them."""

from pathlib import Path
from typing import Any

import hybrid
from hybrid.formats.text import read_lines, write_lines

# By the language beside English: the English text, its translation, and the lines for tuning.
SETS = {
    "nl": ("wmt16-it-batch3a/en-nl/source.en", "wmt16-it-batch3a/en-nl/reference.nl", 140),
    "es": ("qtleap-batch1/en-es/batch1.en", "qtleap-batch1/en-es/batch1.es", 1000),
    "bg": ("wmt16-it-batch3a/en-bg/source.en", "wmt16-it-batch3a/en-bg/reference.bg", 0),
}


def write_helpdesk(data: Path, other: str, work: Path, **more: str) -> None:
    """Write `work/dev` and `work/test`, with a file of each for any `more` suffixes."""
    english, translation, dev_lines = SETS[other]
    work.mkdir(parents=True, exist_ok=True)
    for suffix, name in {"en": english, other: translation, **more}.items():
        lines = read_lines(data / name)
        write_lines(work / f"dev.{suffix}", lines[:dev_lines])
        write_lines(work / f"test.{suffix}", lines[dev_lines:])


def run_experiment(
    work: Path, corpus: dict[str, Any], systems: dict[str, str], runs: int
) -> dict[str, Any]:
    """Run it into `work/out`. A system is its lines of TOML."""
    work.mkdir(parents=True, exist_ok=True)
    lines = [f"runs = {runs}", "[corpus]", *(f"{key} = '{each}'" for key, each in corpus.items())]
    lines += [f"[systems.{name}]\n{keys}" for name, keys in systems.items()]
    write_lines(work / "experiment.toml", lines)
    return hybrid.run(work / "experiment.toml", work / "out")


def compare(
    work: Path, corpus: dict[str, Any], tests: dict[str, Any], systems: dict[str, str], runs: int
) -> dict[str, Any]:
    """Print the scores of systems that add to the stock recipe."""
    corpus = corpus | {f"test.{name}": stem for name, stem in tests.items()}
    stock = {name: f"preset = 'moses'\n{keys}" for name, keys in systems.items()}
    results = run_experiment(work, corpus, stock, runs)
    for test, scores in results["test_sets"].items():
        for name, each in scores["systems"].items():
            p_value = "" if each["p_value"] is None else f", p {each['p_value']:.3f}"
            print(f"{test}, {name}: BLEU {each['bleu']:.2f}, chrF {each['chrf']:.2f}{p_value}")
    return results
