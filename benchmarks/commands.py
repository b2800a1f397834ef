"""Every command on a small and a large input: as a process, and as a call in a running program."""

import shlex
import shutil
import sys
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import cyclopts
from measure import measure

from hybrid import cli
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.text import read_lines, write_lines
from hybrid.system.folder import ModelFolder

_SMALL = 20
_GROUPS = "lm", "tables", "rules", "sketches", "trees", "roles", "transfer", "neural", "human"
_GROUPS += "project", "treebank", "puns"
# In order, since later ones read what earlier ones write. `raw` and `text` are corpora as typed and
# as prepared, and `stock` is the given model.
JOBS = """
init raw {codes} -o experiment.toml
prepare {stock} -i raw.en
translate {stock} -i raw.en > hyp.nl
decode -f {stock}/moses.ini -i text.en
explain {stock} 'The file could not be saved because the disk is full.'
align text {codes} --tokenized > links
train raw {codes} --preset moses -o own
tune own --dev dev -o own/tuned.ini
run small.toml -o out
check own
export own --moses2 -o exported
lm train text.nl --binary lm
lm perplexity text.nl lm
tables lexical text {codes} --alignment links -o lex
tables extract text {codes} --alignment links --reordering msd-bidirectional-fe -o pairs
tables score pairs lex.f2e -o direct
tables score pairs.inv lex.e2f --inverse -o inverse
tables consolidate direct inverse -o table.gz
tables reordering pairs.o -o reordering.gz
tables filter table.gz -i text.en -o filtered.gz
tables prune table.gz --significance a+e -o pruned.gz
tables merge table.gz pruned.gz -o merged.gz
add-table {stock} table.gz -o added.ini
chimera raw.en --second-translations hyp.nl --model {stock} -o second.gz
rules extract text {codes} --alignment links -o rules.gz
rules flat table.gz -o flat.gz
rules pack flat.gz -o packed
rules unpack packed -o unpacked.gz
annotate raw.en -l en > en.conllu
annotate raw.nl -l nl > nl.conllu
wsd raw.en -l en
rmrs raw.en -l en
factors raw {codes} -o factored
sketches show en.conllu select
sketches links en.conllu nl.conllu --dictionary lex.f2e
sketches choose en.conllu en.conllu nl.conllu --dictionary lex.f2e
sketches table en.conllu nl.conllu --dictionary lex.f2e -o sketches.gz
trees convert en.conllu
trees align en.conllu nl.conllu > nodes.xml
trees score en.conllu nl.conllu nodes.xml --gold nodes.xml
trees show en.conllu nl.conllu nodes.xml -o trees.html
trees train en.conllu nl.conllu --gold nodes.xml -o aligner
roles label en.conllu > en.up
roles train en.up -o labeller
roles project en.up nl.conllu
roles score en.up en.up
rules input en.conllu
rules linomat en.conllu nl.conllu -o linomat.gz
project parallel en.conllu raw.nl -t nl
project translate en.conllu --model {stock}
project tag raw.en --model {stock} > tagged.conllu
project score en.conllu tagged.conllu
treebank export raw {codes} -o bank
treebank frames bank/en.conllu
treebank relations bank/en.conllu -o relations
treebank entries bank/en.conllu bank/nl.conllu -t nl --alignment bank/links -o entries.xml
puns locate jokes.xml
puns interpret jokes.xml
transfer train raw {codes} -o deep
transfer translate deep -i raw.en
transfer show deep -i raw.en
transfer regenerate deep -i raw.nl
neural vectors text.nl -o vectors
neural lm text.nl --epochs 1 -o lstm.npz
neural train raw {codes} --epochs 1 -o transformer.npz
neural translate transformer.npz -i dev.en
evaluate raw.nl -i hyp.nl raw.en -t nl
submission hyp.nl --source source.xml -t nl --system own -o submission.xml
human sheet raw.en -i raw.nl hyp.nl --size 5 -o sheet.csv
human rank {data}/wmt16-it-batch3a/en-nl/rankings.csv.gz
suite it -i hyp.nl -t nl --source raw.en
retrieval questions.tsv --questions raw.en -i raw.en
resources list
"""
Words = Annotated[tuple[str, ...], cyclopts.Parameter(consume_multiple=True)]


def main(stock: Path, data: Path, /, *, work: Path, large: int = 2000, only: Words = ()) -> None:
    """`stock` is an en-nl model. Inputs are the last lines of LibreOffice's training text.

    `only` names some commands by their first words, to time them again on an earlier run's files.
    """
    jobs = JOBS.format(stock=stock.resolve(), data=data.resolve(), codes="-s en -t nl")
    sides = CorpusFiles.find(data / "libreoffice-en-nl/train", "en", "nl").read()
    print(f"{'':22}{'lines':>6}{'process, s':>12}{'call, s':>9}{'MB':>6}")
    for size in _SMALL, large:
        _write_inputs(work / str(size), ModelFolder.open(stock), [side[-size:] for side in sides])
        with chdir(work / str(size)):
            for job in jobs.strip().splitlines():
                if job.startswith(only or ""):
                    _time(job, size)


def _time(job: str, size: int) -> None:
    command, _, printed = job.partition(" > ")
    arguments, output = shlex.split(command), Path(printed or "printed")
    name = " ".join(arguments[: 1 + (arguments[0] in _GROUPS)])

    def tidy() -> None:
        for path in (Path(after) for word, after in pairwise(arguments) if word == "-o"):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        Path("sheet.key.json").unlink(missing_ok=True)

    for _ in range(1 + (size == _SMALL)):  # the first call imports and compiles
        tidy()
        with output.open("w") as out, Path("log").open("w") as log:
            start = time.perf_counter()
            with redirect_stdout(out), redirect_stderr(log):
                status = cli.main(arguments)
            seconds = time.perf_counter() - start
        if status:
            return print(f"{name:22}{size:6}  failed: {read_lines(Path('log'))[-1:]}")
    tidy()
    usage = measure(sys.executable, "-m", "hybrid", *arguments, log=Path("log"), stdout=output)
    print(f"{name:22}{size:6}{usage.seconds:12.2f}{seconds:9.2f}{usage.peak_mb:6.0f}", flush=True)


def _write_inputs(folder: Path, model: ModelFolder, sides: list[list[str]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for side, (code, lines) in enumerate(zip(("en", "nl"), sides, strict=True)):
        write_lines(folder / f"raw.{code}", lines)
        write_lines(folder / f"dev.{code}", lines[: max(_SMALL, len(lines) // 10)])
        write_lines(folder / f"text.{code}", model.preparer(side).prepare(lines))
    write_lines(folder / "questions.tsv", map("\t".join, zip(*sides, strict=True)))
    segments = (f'<seg id="{at}">{escape(line)}</seg>' for at, line in enumerate(sides[0], 1))
    opening = '<dataset id="own"><doc id="own" origlang="en"><src lang="en"><p>'
    write_lines(folder / "source.xml", [opening, *segments, "</p></src></doc></dataset>"])
    word = '<word id="{}_{}">{}</word>'.format
    words = (enumerate(escape(line).split()) for line in sides[0])
    texts = ("".join(word(at, *each) for each in own) for at, own in enumerate(words))
    jokes = (f'<text id="{at}">{text}</text>' for at, text in enumerate(texts))
    write_lines(folder / "jokes.xml", ["<corpus>", *jokes, "</corpus>"])
    corpus = ["[corpus]", "source = 'en'", "target = 'nl'", "train = 'raw'", "test = 'dev'"]
    write_lines(folder / "small.toml", [*corpus, "[systems.best]"])


if __name__ == "__main__":
    cyclopts.run(main)
