"""Time and memory as a synthetic corpus grows, and how alignment fares in shards."""

import shutil
import sys
from pathlib import Path
from time import perf_counter
from typing import Annotated
from unittest.mock import patch

import cyclopts
import numpy as np
from measure import measure
from synthetic import write_synthetic

import hybrid
from hybrid.core.arrays import Array
from hybrid.core.sentences import Sentences
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.factors import escape
from hybrid.formats.json_file import read_json
from hybrid.formats.pharaoh import parse_links
from hybrid.formats.text import byte_blocks, each_line, write_lines

Sizes = Annotated[tuple[int, ...], cyclopts.Parameter(consume_multiple=True)]

app = cyclopts.App()


@app.default
def training(
    corpus: Path,
    source: str,
    target: str,
    /,
    *,
    work: Path,
    pairs: Sizes = (200_000, 2_000_000),
    memory: str = "8G",
    preset: str = "moses",
) -> None:
    """`corpus` is a folder with train and test. Each system is trained, and translates the test."""
    for size in pairs:
        (folder := work / str(size)).mkdir(parents=True, exist_ok=True)
        if not (folder / f"train.{source}").exists():
            write_synthetic(corpus / "train", (source, target), folder / "train", size)
        lines = ["[corpus]", f"source = '{source}'", f"target = '{target}'", "train = 'train'"]
        lines += [f"test = '{corpus.resolve() / 'test'}'", "[systems.own]", f"preset = '{preset}'"]
        write_lines(folder / "experiment.toml", lines)
        shutil.rmtree(out := folder / "out", ignore_errors=True)
        arguments = "run", folder / "experiment.toml", "-o", out, "--memory", memory
        seconds, megabytes = measure(sys.executable, "-m", "hybrid", *arguments, log=folder / "log")
        text = Sentences.encode(each_line(folder / f"train.{target}"))
        rows = sum(block.count(b"\n") for block in byte_blocks(out / "systems/own/phrase-table.gz"))
        print(
            f"{size} pairs: {len(text.tokens)} target tokens, {len(text.words)} distinct, {rows} "
            f"phrase pairs; {seconds:.0f} s, {1e6 * seconds / size:.0f} µs each, {megabytes:.0f} MB"
        )
        for step in read_json(out / "results.json")["steps"]:
            print("   {name}: {seconds:.1f} s, {peak_memory_mb} MB".format(**step), flush=True)


@app.command
def alignment(corpus: Path, gold: Path, source: str, target: str, /, *, work: Path) -> None:
    """The error rate on `gold`, which has tokens and links as XL-WA does: aligned alone, with a
    model of the corpus, and spread through the corpus in several numbers of shards."""
    work.mkdir(parents=True, exist_ok=True)
    *tests, marked = zip(*(line.split("\t") for line in each_line(gold)), strict=True)
    codes, truth = (source, target), parse_links(marked, str(gold))
    sides = CorpusFiles.find(corpus / "train", *codes).read()
    lines = np.sort(np.random.default_rng(0).choice(len(sides[0]), len(marked), replace=False))
    for code, test, side in zip(codes, tests, sides, strict=True):
        tokens = list(map(tokenizer_for(code).tokenize, side))
        write_lines(work / f"new.{code}", own := list(map(escape, test)))
        write_lines(work / f"all.{code}", np.insert(np.array(tokens, object), lines, own))
    model = hybrid.train(corpus / "train", *codes, work / "model", preset="moses")

    def show(name: str, stem: str, rows: Array, **keys: object) -> None:
        start = perf_counter()
        links = hybrid.align(work / stem, *codes, tokenized=True, preset="moses", **keys).take(rows)
        hits = sum(len({*links.pairs(at)} & {*truth.pairs(at)}) for at in range(len(rows)))
        rate = 100 * (1 - 2 * hits / (len(links.source) + len(truth.source)))
        print(f"{name}: error rate {rate:.1f}, {perf_counter() - start:.1f} s", flush=True)

    show("alone", "new", np.arange(len(lines)))
    show("with the model", "new", np.arange(len(lines)), model=model)
    for count in 1, 2, 4, 8:
        with patch("hybrid.engine.align.aligner.shard_count", return_value=count):
            show(f"in {count} shard(s)", "all", lines + np.arange(len(lines)))


if __name__ == "__main__":
    app()
