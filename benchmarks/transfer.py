"""The deep-transfer system: alone, inside Chimera, and its generation and lexical choice."""

import time
from pathlib import Path

import cyclopts
import sacrebleu
from helpdesk import compare, write_helpdesk

import hybrid
from hybrid.formats.conllu import format_conllu
from hybrid.formats.text import read_lines, write_lines

METHODS = "first", "frequent", "triples", "tree"
app = cyclopts.App()


@app.command
def quality(data: Path, source: str, target: str, /, *, work: Path, runs: int = 3) -> None:
    """Train on LibreOffice. Tune once on its dev set, and once on the helpdesk's."""
    other = target if source == "en" else source
    office = data.resolve() / f"libreoffice-en-{other}"
    write_helpdesk(data, other, work)
    systems = {"stock": "", "transfer": "transfer = {}", "chimera": "plugins.chimera = {}"}
    corpus = {"source": source, "target": target, "train": office / "train"}
    for dev, tests in (office / "dev", {"office": office / "test"}), ("dev", {"helpdesk": "test"}):
        results = compare(work, corpus | {"dev": dev}, tests, systems, runs)
    for step in results["steps"]:
        if step["name"] in ("align", "train transfer") or step["name"].startswith("annotate"):
            print(f"{step['name']}: {step['seconds']:.0f} s, {step['peak_memory_mb']} MB")


@app.command
def generation(data: Path, /, *, work: Path) -> None:
    """Generate the test sets' references from their own deep trees. `quality` made the `work`."""
    system = hybrid.load_transfer(work / "out/systems/transfer")
    other = system.target if system.source == "en" else system.source
    for name, stem in (
        ("office", data / f"libreoffice-en-{other}/test"),
        ("helpdesk", work / "test"),
    ):
        lines = read_lines(Path(f"{stem}.{system.target}"))
        print(f"{name}: BLEU {_bleu(system.regenerate(lines), lines)}")


@app.command
def choice(test: Path, /, *, work: Path) -> None:
    """Each method of lexical choice on a test corpus: in translation, and in a round trip."""
    for method in METHODS:
        scores = []
        for words in "all", "unknown":
            options = {"lexical_choice": method, "lexical_choice_for": words}
            system = hybrid.load_transfer(work / "out/systems/transfer", **options)
            sources, references = (
                read_lines(Path(f"{test}.{c}")) for c in (system.source, system.target)
            )
            scores.append(f"{words} words {_bleu(system.translate(sources), references)}")
        print(
            f"{method}:", *scores, f"round trip {_bleu(system.regenerate(references), references)}"
        )


@app.command
def speed(text: Path, /, *, work: Path) -> None:
    """Translate a text on one core: from given parses, with the parser, and a line at a time."""
    system, lines = hybrid.load_transfer(work / "out/systems/transfer", threads=1), read_lines(text)
    parses = work / "speed.conllu"
    write_lines(
        parses, format_conllu(hybrid.annotate(lines, system.source, depth="dependencies"), lines)
    )
    system.translate(lines[:1])
    jobs = {
        "parsed": lambda: system.translate(lines, conllu=parses),
        "raw": lambda: system.translate(lines),
        "singly": lambda: [system.translate([line])[0] for line in lines[:100]],
    }
    for name, job in jobs.items():
        start = time.perf_counter()
        print(f"{name}: {len(job()) / (time.perf_counter() - start):.0f} lines a second")


def _bleu(output: list[str], references: list[str]) -> str:
    return f"{sacrebleu.corpus_bleu(output, [references]).score:.2f}"


if __name__ == "__main__":
    app()
