"""The recipes of moses_configs/ with sense factors, on LibreOffice and on helpdesk text."""

import shutil
from collections import Counter
from pathlib import Path

import cyclopts

import hybrid
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.text import write_lines

CONFIGS = Path(__file__).parents[1] / "moses_configs"
RECIPES = "exp-a", "exp-b", "exp-c", "factors"
LONGEST_TERM = 3


def main(data: Path, source: str, target: str, /, *, work: Path, runs: int = 3) -> None:
    """`data` holds the corpora. One of the languages is English."""
    other = target if source == "en" else source
    corpus, helpdesk = (
        data.resolve() / f"libreoffice-en-{other}",
        data / f"wmt16-it-batch3a/en-{other}",
    )
    (work / "data").mkdir(parents=True, exist_ok=True)
    for name in "source.en", f"reference.{other}":
        shutil.copyfile(helpdesk / name, work / f"helpdesk{Path(name).suffix}")
    write_terms(CorpusFiles.find(corpus / "train", source, target), work / "data/terms.tsv")
    files = [(CONFIGS / f"{name}.toml").read_text("utf-8") for name in RECIPES]
    experiment = [
        *(f"runs = {runs}", "[corpus]", f"source = '{source}'", f"target = '{target}'"),
        *(f"train = '{corpus}/train'", f"dev = '{corpus}/dev'"),
        f"test = {{ libreoffice = '{corpus}/test', helpdesk = 'helpdesk' }}",
        "[systems.baseline]",
        "preset = 'moses'",
        *(text.partition('preset = "moses"')[2] for text in files),
    ]
    write_lines(work / "experiment.toml", experiment)
    results = hybrid.run(work / "experiment.toml", work / "out")
    references = {"libreoffice": corpus / f"test.{target}", "helpdesk": work / f"helpdesk.{target}"}
    for name, scores in results["test_sets"].items():
        for system, each in scores["systems"].items():
            p_value = "" if each["p_value"] is None else f"p {each['p_value']:.3f}"
            print(f"{name:12}{system:15} BLEU {each['bleu']:.2f} chrF {each['chrf']:.2f} {p_value}")
        outputs = {
            system: sorted(Path(work, "out/systems", system).glob(f"{name}*.hyp"))
            for system in ("without-senses", "recommended")
        }
        compared = hybrid.evaluate([references[name]], outputs, target=target)
        print(f"{name:12}senses alone    p {compared.systems['recommended']['p_value']:.3f}")


def write_terms(training: CorpusFiles, path: Path) -> None:
    """ExpC's gazetteer: the short labels of the training corpus, with their usual translations."""
    labels = Counter(
        tuple(side.lower() for side in pair)
        for pair in zip(*training.read(), strict=True)
        if all(
            side.replace(" ", "").isalpha() and len(side.split()) <= LONGEST_TERM for side in pair
        )
    )
    terms = dict(pair for pair, _ in reversed(labels.most_common()))
    write_lines(path, ["source\ttarget", *map("\t".join, terms.items())])


if __name__ == "__main__":
    cyclopts.run(main)
