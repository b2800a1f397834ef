"""The systems of moses_configs/linomat.toml; rule extraction and chart decoding beside Moses."""

import logging
import shutil
import sys
from pathlib import Path
from statistics import mean

import cyclopts
from measure import measure
from trees import read_tblign

import hybrid
from hybrid.engine.recipe import Recipe
from hybrid.experiment.training_steps import write_cleaned
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.decoder_output import parse_n_best_line
from hybrid.formats.pharaoh import write_links
from hybrid.formats.text import read_lines, write_lines
from hybrid.linguistics.tree_alignment.lexical import compare
from hybrid.linguistics.tree_alignment.pairs import TreePair
from hybrid.linguistics.tree_alignment.trained import TrainedAligner
from hybrid.system.folder import ModelFolder

CONFIG = Path(__file__).parents[1] / "moses_configs/linomat.toml"
CORPORA = {"nl": "libreoffice-en-nl", "de": "multi30k-en-de"}
HYBRID = sys.executable, "-m", "hybrid"
app = cyclopts.App()


@app.command
def quality(data: Path, target: str, /, *, work: Path, runs: int = 3) -> None:
    """Phrase-based systems are tuned `runs` times, and chart systems once."""
    logging.basicConfig(level=logging.INFO, format="%(relativeCreated)8d %(message)s")
    work.mkdir(parents=True, exist_ok=True)
    train_aligner(data / "treealign-tblign", work / "aligner")
    corpus = data.resolve() / CORPORA[target]
    text = CONFIG.read_text("utf-8").replace('"nl"', f'"{target}"').replace("data/", f"{corpus}/")
    text = text.replace('variant = "synt" }', 'variant = "synt", aligner = "aligner" }')
    text += "[systems.syntax-phrases]\npreset = 'moses'\nplugins.syntax_phrases = {}\n"
    for name in "phrase-based", "recommended", "recommended-without-rules", "syntax-phrases":
        text = text.replace(f"[systems.{name}]\n", f"[systems.{name}]\nruns = {runs}\n")
    write_lines(work / "experiment.toml", [text])
    results = hybrid.run(work / "experiment.toml", work / "out")
    for name, each in results["systems"].items():
        scores = (f"{key} {each[key]:.2f}" for key in ("bleu", "ter", "meteor"))
        print(f"{name:28}", *scores, "" if each["p_value"] is None else f"p {each['p_value']:.3f}")
    outputs = {
        name: sorted(Path(work, "out/systems", name).glob("test*.hyp"))
        for name in ("recommended-without-rules", "recommended")
    }
    compared = hybrid.evaluate([corpus / f"test.{target}"], outputs, target=target)
    print(f"the rules alone: p {compared.systems['recommended']['p_value']:.3f}")
    print("most memory in a step:", max(step["peak_memory_mb"] for step in results["steps"]), "MB")


def train_aligner(folder: Path, path: Path) -> None:
    """TBLign's pairs are Dutch to English, so they are turned round."""
    pairs = [
        TreePair(
            pair.target,
            pair.source,
            *([k._replace(source=k.target, target=k.source) for k in own] for own in pair[2:]),
        )
        for name in ("trainset", "cutoff", "devtest")
        for pair in read_tblign(folder / name / "gold")
    ]
    TrainedAligner.train(compare(pairs), (pair.links for pair in pairs), None, 1).save(path)


@app.command
def extraction(model: Path, corpus: Path, /, *, work: Path, moses: Path, threads: int = 2) -> None:
    """`model` prepares the raw `corpus`. Both sides start from the same word links."""
    work, folder = work.resolve(), ModelFolder.open(model)
    shutil.rmtree(work / "model", ignore_errors=True)
    (work / "model").mkdir(parents=True)
    sides = CorpusFiles.find(corpus, folder.language(0), folder.language(1)).read()
    for side, (code, lines) in enumerate(zip("fe", sides, strict=True)):
        write_lines(work / f"all.{code}", folder.preparer(side).prepare(lines))
    links = hybrid.align(work / "all", "f", "e", tokenized=True, preset="moses")
    write_links(work / "all.links", links)
    suffixes = "f", "e", "links"
    given = (work / f"all.{suffix}" for suffix in suffixes)
    write_cleaned([work / f"c.{each}" for each in suffixes], *given, Recipe().max_sentence_length)
    commands = {
        "hybrid": (
            *(*HYBRID, "rules", "extract", work / "c", "-s", "f", "-t", "e", "--threads", threads),
            *("--alignment", work / "c.links", "-o", work / "rule-table.gz"),
        ),
        "moses": (
            *(
                moses / "scripts/training/train-model.perl",
                "-root-dir",
                work,
                "-corpus",
                work / "c",
            ),
            *("-f", "f", "-e", "e", "-alignment-file", work / "c", "-alignment", "links"),
            *("-hierarchical", "-first-step", 4, "-last-step", 6, "-cores", threads, "-parallel"),
        ),
    }
    for name, command in commands.items():
        print(name, "{:.1f} s, {:.0f} MB".format(*measure(*command, log=work / "log")), flush=True)


@app.command
def decoding(model: Path, text: Path, /, *, work: Path, moses: Path, threads: int = 2) -> None:
    """Both decoders read the tables of a chart system, filtered for the raw `text`."""
    work.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(work / "filtered", ignore_errors=True)
    write_lines(work / "input", hybrid.prepare(model, read_lines(text)))
    ini = hybrid.filter_model(model, work / "input", work / "filtered")
    limit = "-cube-pruning-pop-limit", 1000
    decoders = {
        "hybrid, compiling the table": (*HYBRID, "decode"),
        "hybrid": (*HYBRID, "decode"),
        "hybrid, pop limit 1000": (*HYBRID, "decode", *limit),
        "moses, pop limit 1000": (moses / "bin/moses", *limit),
    }
    for name, command in decoders.items():
        flags = "-f", ini, "-threads", threads, "-n-best-list", work / "best", 1
        usage = measure(
            *command, *flags, log=work / "log", stdin=work / "input", stdout=work / "output"
        )
        score = mean(parse_n_best_line(line)[1].score for line in read_lines(work / "best"))
        print(
            f"{name}: {usage[0]:.1f} s, {usage[1]:.0f} MB, mean model score {score:.4f}", flush=True
        )


if __name__ == "__main__":
    app()
