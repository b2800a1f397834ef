"""Accuracy and speed of sense disambiguation."""

import sys
from pathlib import Path
from statistics import median

import cyclopts
from measure import measure

import hybrid
from hybrid.formats.sense_corpora import read_keys, read_raganato
from hybrid.formats.text import read_lines
from hybrid.linguistics.senses.text import Text

SETS = "semeval2007", "senseval2", "senseval3"
VARIANTS = {"": {}, "+LS": {"selection": True}, "+LE": {"expansion": True}}
VARIANTS["+LE,LS"] = VARIANTS["+LS"] | VARIANTS["+LE"]
METHODS = "random", "mfs", "static", "ppr", "ppr-w2w", "distributional", "se-lesk", "lesk++"
METHODS += "classifier", "encoder"
app = cyclopts.App()


@app.command
def accuracy(data: Path, /, *methods: str) -> None:
    """Print F1 on each set of the folder `data`, and in brackets that on polysemous words."""
    files = {name: next(data.glob(f"{name}.data.xml*")) for name in SETS}
    vocabulary = hybrid.load_wordnet().vocabulary("en")
    print("method", *SETS, "both Sensevals", sep=" | ")
    for method in methods or METHODS:
        for variant, options in VARIANTS.items() if "lesk" in method else [("", {})]:
            cells, tested = [], []
            for name, file in files.items():
                answers = hybrid.wsd(file, method=method, **options)
                keys = read_keys(data / f"{name}.gold.key.txt")
                right = {label: answers.get(label) in keys[label] for label in keys}
                text = Text(read_raganato(file)[0], vocabulary)
                hard = [right[text.items[at].label] for at in text.targets]
                f1 = hybrid.score_senses(answers, data / f"{name}.gold.key.txt")["f1"]
                cells.append(f"{f1:.1f} ({100 * sum(hard) / len(hard):.1f})")
                tested += right.values() if name.startswith("senseval") else []
            both = f"{100 * sum(tested) / len(tested):.1f}"
            print(method + variant, *cells, both, sep=" | ", flush=True)


@app.command
def speed(file: Path, /, *options: str, work: Path, command: str = "wsd", repeats: int = 3) -> None:
    """Time `hybrid COMMAND FILE OPTIONS`, with full caches. Put -- before the options."""
    work.mkdir(parents=True, exist_ok=True)
    arguments = sys.executable, "-m", "hybrid", command, file, *options
    runs = [measure(*arguments, log=work / "log", stdout=work / "out") for _ in range(repeats + 1)]
    if ".xml" in file.suffixes:
        words = sum(len(line) for text in read_raganato(file)[0] for line in text)
    else:
        words = len(" ".join(read_lines(file)).split())
    seconds = median(run.seconds for run in runs[1:])
    print(
        f"{words} words, {seconds:.1f} s, {words / seconds:.0f} a second, {runs[-1].peak_mb:.0f} MB"
    )


if __name__ == "__main__":
    app()
