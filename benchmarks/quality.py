"""What each lever of the presets gains, on the four corpora for which stock Moses was measured."""

from pathlib import Path
from statistics import mean
from typing import Annotated, NamedTuple

import cyclopts
from helpdesk import run_experiment, write_helpdesk

import hybrid

Names = Annotated[tuple[str, ...], cyclopts.Parameter(consume_multiple=True)]


class Corpus(NamedTuple):
    folder: str
    bleu: float  # of stock Moses
    chrf: float


class Rung(NamedTuple):
    below: str | None  # the system that it adds one lever to
    keys: str  # in TOML, separated by semicolons


CORPORA = {
    "nl": Corpus("libreoffice-en-nl", 47.99, 72.49),
    "es": Corpus("libreoffice-en-es", 50.43, 72.89),
    "bg": Corpus("libreoffice-en-bg", 40.29, 66.14),
    "de": Corpus("multi30k-en-de", 34.53, 63.35),
}
_PLAIN = "plugins.joint = false; typography = false"
LADDER = {
    "stock": Rung(None, "preset = 'moses'"),
    "tables": Rung(
        "stock", f"{_PLAIN}; word_classes = 0; operation_order = 0; tuning_iterations = 10"
    ),
    "operations": Rung("tables", f"{_PLAIN}; word_classes = 0"),
    "classes": Rung("operations", _PLAIN),
    "typography": Rung("classes", "plugins.joint = false"),
    "best": Rung("typography", "preset = 'best'"),
    "subwords": Rung("best", "plugins.subwords = {}"),
    "max": Rung("best", "preset = 'max'"),
}


app = cyclopts.App()


@app.default
def in_domain(
    data: Path,
    /,
    *,
    work: Path,
    targets: Names = tuple(CORPORA),
    systems: Names = tuple(LADDER),
    runs: int = 3,
    part: str = "test",
) -> None:
    """Each system is compared with the one below it. To choose settings, give `--part dev`."""
    gains: dict[str, list[tuple[float, float]]] = {name: [] for name in systems}
    for target in targets:
        corpus = CORPORA[target]
        stem = data.resolve() / corpus.folder
        stems = {"train": stem / "train", "dev": stem / "dev", "test": stem / part}
        for name, own in _compare(stems, target, systems, runs, work / target).items():
            gains[name].append((own["bleu"] - corpus.bleu, own["chrf"] - corpus.chrf))
    for name, own_gains in gains.items() if part == "test" else ():
        bleu, chrf = map(mean, zip(*own_gains, strict=True))
        print(f"{name} against stock Moses: BLEU {bleu:+.2f}, chrF {chrf:+.2f}")


@app.command
def helpdesk(
    data: Path, /, *, work: Path, systems: Names = ("stock", "best", "max"), runs: int = 3
) -> None:
    """Train on LibreOffice's Spanish, then tune and test on the halves of the QTLeap set."""
    folder = work.resolve() / "es"
    write_helpdesk(data, "es", folder)
    stems = {"train": data.resolve() / CORPORA["es"].folder / "train"}
    _compare(stems | {part: folder / part for part in ("dev", "test")}, "es", systems, runs, folder)


def _compare(
    stems: dict[str, Path], target: str, systems: tuple[str, ...], runs: int, folder: Path
) -> dict[str, dict[str, float]]:
    keys = {name: LADDER[name].keys.replace("; ", "\n") for name in systems}
    results = run_experiment(folder, {"source": "en", "target": target, **stems}, keys, runs)
    print(", ".join(f"{step['name']} {step['seconds']:.0f} s" for step in results["steps"]))
    scores = results["systems"]
    for name, own in scores.items():
        line = f"{target} {name}: BLEU {own['bleu']:.2f}, chrF {own['chrf']:.2f}"
        if (below := LADDER[name].below) in scores:
            pair = [folder / f"out/systems/{each}/test.hyp" for each in (below, name)]
            tested = hybrid.evaluate(f"{stems['test']}.{target}", pair, metrics=["bleu"])
            line += f", {own['bleu'] - scores[below]['bleu']:+.2f} on {below}"
            line += f", p {[*tested.systems.values()][1]['p_value']:.3f} in the first run"
        print(line, flush=True)
    return scores


if __name__ == "__main__":
    app()
