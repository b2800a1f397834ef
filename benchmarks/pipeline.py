"""The whole job, from raw text to a scored test set, beside stock Moses if there is one."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import cyclopts
from measure import measure
from stock_moses import StockMoses

import hybrid
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.json_file import read_json
from hybrid.formats.text import write_lines


def main(
    corpus: Path,
    source: str,
    target: str,
    /,
    *,
    work: Path,
    preset: str = "moses",
    runs: int = 3,
    threads: int = 2,
    moses: Path | None = None,
) -> None:
    """`corpus` is a folder with train, dev and test. Each run has a new alignment and seed."""
    work.mkdir(parents=True, exist_ok=True)
    stems = [f"{part} = '{corpus.resolve() / part}'" for part in ("train", "dev", "test")]
    seconds, scores = [], []
    for seed in range(1, runs + 1):
        languages = [f"source = '{source}'", f"target = '{target}'"]
        system = ["[systems.hybrid]", f"preset = '{preset}'", f"seed = {seed}"]
        write_lines(work / "experiment.toml", ["[corpus]", *languages, *stems, *system])
        shutil.rmtree(work / "hybrid", ignore_errors=True)
        arguments = "run", work / "experiment.toml", "-o", work / "hybrid", "--threads", threads
        usage = measure(sys.executable, "-m", "hybrid", *arguments, log=work / "log")
        results = read_json(work / "hybrid/results.json")
        seconds.append(usage.seconds)
        scores.append(results["systems"]["hybrid"])
        steps = {step["name"]: step["seconds"] for step in results["steps"]}
        report("hybrid", usage.seconds, usage.peak_mb, scores[-1], steps)
    averages = (
        f"{key} {mean(each[key] for each in scores):.2f}" for key in ("bleu", "chrf", "ter")
    )
    print(f"hybrid: median {median(seconds):.1f} s, mean", *averages)
    if moses:
        stock = StockMoses(moses, work / "moses", source, target, threads)
        reference = CorpusFiles.find(corpus / "test", source, target).target
        (score,) = hybrid.evaluate(reference, stock.run(corpus), target=target).systems.values()
        report("moses", stock.seconds.total(), stock.peak_mb, score, stock.seconds)
        print(f"Moses takes {stock.seconds.total() / median(seconds):.1f} times as long")
        print(*(f"{name} {value:.1f}" for name, value in on_the_same_files(stock)), sep=", ")


def on_the_same_files(stock: StockMoses) -> Iterator[tuple[str, float]]:
    """Time our tables and tuning as whole processes, on Moses's alignment and untuned build."""
    work, threads = stock.work, stock.threads
    corpus = [work / f"clean.{language}" for language in (stock.source, stock.target)]
    links = work / "model/aligned.grow-diag-final-and"
    tables = Path(__file__).with_name("tables.py"), *corpus, links, work.parent, threads
    tuning = "-m", "hybrid", "tune", work / "model/moses.ini", "--dev", work / "dev", "--tokenized"
    tuning += "-s", stock.source, "-t", stock.target, "-o", work / "own.ini", "--threads", threads
    for name, arguments in ("our tables", tables), ("our tuning", tuning):
        yield name, measure(sys.executable, *arguments, log=work / "log").seconds


def report(name: str, seconds: float, megabytes: float, score: dict, steps: dict) -> None:
    print(f"{name}: {seconds:.1f} s, {megabytes:.0f} MB, BLEU {score['bleu']:.2f}", flush=True)
    print("   ", ", ".join(f"{step} {value:.1f}" for step, value in steps.items()), flush=True)


if __name__ == "__main__":
    cyclopts.run(main)
