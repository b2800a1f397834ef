"""Decoding beside Moses and Moses2, at the model score that each reaches; and waiting times."""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median
from subprocess import PIPE, Popen
from time import perf_counter
from timeit import timeit
from urllib.request import ProxyHandler, build_opener

import cyclopts
from measure import measure

import hybrid
from hybrid.core.fingerprint import file_fingerprint
from hybrid.formats.decoder_output import parse_n_best_line
from hybrid.formats.moses_ini import find_ini
from hybrid.formats.text import read_lines, write_lines
from hybrid.system.folder import SOURCE, ModelFolder

app = cyclopts.App()
HYBRID = sys.executable, "-m", "hybrid"


@app.default
def beside_moses2(
    model: Path,
    texts: list[Path],
    /,
    *,
    work: Path,
    moses: Path,
    lines: int | None = None,
    pop_limit: int = 1000,
    effort: float = 1,
    runs: int = 3,
    threads: int = 2,
) -> None:
    """`model` is a folder that `hybrid train` made. The first `lines` distinct lines of the raw
    `texts` are decoded."""
    work.mkdir(parents=True, exist_ok=True)
    distinct = list(dict.fromkeys(line for text in texts for line in read_lines(text)))[:lines]
    write_lines(work / "input", ModelFolder.open(model).preparer(SOURCE).prepare(distinct))
    exported = work / f"moses2-{file_fingerprint(model / 'moses.ini')}"  # never another model's
    if not exported.exists():
        hybrid.prune_table(model / "phrase-table.gz", work / "pruned.gz", top=100)  # as its script
        ini = (model / "moses.ini").read_text().replace("path=", f"path={model.resolve()}/")
        pruned = ini.replace(f"{model.resolve()}/phrase-table.gz", f"{work.resolve()}/pruned.gz")
        write_lines(work / "pruned.ini", [pruned])
        hybrid.export_moses2(work / "pruned.ini", exported)
    theirs = moses / "bin/moses2", "-f", exported / "moses.ini"
    decoders = {
        "hybrid": (*HYBRID, "decode", "-f", model / "moses.ini", "-effort", effort),
        f"moses2, pop limit {pop_limit}": (*theirs, "-cube-pruning-pop-limit", pop_limit),
    }
    print(len(distinct), "distinct sentences")
    _compare(decoders, work, 1, runs, threads)


@app.command
def beside_moses(
    model: Path, text: Path, /, *, work: Path, moses: Path, n_best: int = 1, threads: int = 2
) -> None:
    """Moses has cube pruning at 1000, and tables that were filtered for the input beforehand."""
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    write_lines(work / "input", hybrid.prepare(model, read_lines(text)))
    filtered = hybrid.filter_model(model, work / "input", work / "filtered")
    search = "-search-algorithm", 1, "-cube-pruning-pop-limit", 1000
    decoders = {
        "hybrid": (*HYBRID, "decode", "-f", find_ini(model)),
        "moses": (moses / "bin/moses", "-f", filtered, *search),
    }
    hybrid.Decoder.load(find_ini(model))  # compiles the tables
    _compare(decoders, work, n_best, 1, threads)


def _compare(decoders: dict[str, tuple], work: Path, n_best: int, runs: int, threads: int) -> None:
    for name, command in decoders.items():
        files = {"log": work / "log", "stdin": work / "input", "stdout": work / "output"}
        flags = "-threads", threads, "-n-best-list", work / "best", n_best
        flags += ("distinct",) * (n_best > 1)
        usages = [measure(*command, *flags, **files) for _ in range(runs)]
        seconds, megabytes = (median(column) for column in zip(*usages, strict=True))
        rows = reversed(list(map(parse_n_best_line, read_lines(work / "best"))))
        score = mean({sentence: best.score for sentence, best in rows}.values())
        print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB, mean model score {score:.4f}")


@app.command
def waiting(model: Path, text: Path, /, *, work: Path, clients: int = 50) -> None:
    """How long a user waits: for a cold command, for one call, and for a busy server."""
    work.mkdir(parents=True, exist_ok=True)
    lines = list(dict.fromkeys(read_lines(text)))
    twenty = [line for line in lines if 19 <= len(line.split()) <= 21]
    write_lines(work / "one", twenty[:1])
    files = {"log": work / "log", "stdin": work / "one"}
    cold = median(measure(*HYBRID, "translate", model, **files).seconds for _ in range(7))
    print(f"A cold command: {cold:.2f} s")
    translator = hybrid.load(model)
    translator.translate(lines[:1])
    calls = [timeit(partial(translator.translate, [line]), number=1) for line in twenty]
    print(f"One of {len(twenty)} sentences of 19 to 21 words: median {1e3 * median(calls):.1f} ms")
    seconds, replies = _served(model, lines, clients)
    wrong = sum(map(str.__ne__, replies, translator.translate(lines), strict=True))
    print(f"{clients} clients: {len(lines) / seconds:.0f} requests a second, {wrong} wrong")


def _served(model: Path, lines: list[str], clients: int) -> tuple[float, list[str]]:
    with Popen([*HYBRID, "serve", model, "--port", "0"], stderr=PIPE, text=True) as server:
        url = next(line for line in server.stderr if "http://" in line).split()[-1]
        opener = build_opener(ProxyHandler({}))

        def ask(line: str) -> str:
            with opener.open(f"{url}/translate", json.dumps({"text": line}).encode()) as reply:
                return json.load(reply)["translation"]

        try:
            start = perf_counter()
            with ThreadPoolExecutor(clients) as pool:
                replies = list(pool.map(ask, lines))
            return perf_counter() - start, replies
        finally:
            server.terminate()


if __name__ == "__main__":
    app()
