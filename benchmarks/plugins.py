"""The plugins that work on a system's input or output: postedit, oov and entities."""

import gettext
import json
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

import cyclopts
from helpdesk import compare, write_helpdesk
from ufal import udpipe

from hybrid.formats.text import read_lines, write_lines

ISO_CODES = Path("/usr/share/iso-codes/json")
PUD_DEV_LINES = 300
app = cyclopts.App()


def office(data: Path, source: str, target: str) -> tuple[dict, Path]:
    folder = data.resolve() / f"libreoffice-en-{target if source == 'en' else source}"
    return {
        "source": source,
        "target": target,
        "train": folder / "train",
        "dev": folder / "dev",
    }, folder / "test"


@app.command
def helpdesk(
    plugin: str, data: Path, source: str, target: str, /, *, work: Path, runs: int = 3
) -> None:
    """Train and tune on LibreOffice. The Bulgarian helpdesk set is WMT16's, whole."""
    corpus, test = office(data, source, target)
    write_helpdesk(data, target if source == "en" else source, work)
    systems = {"stock": "", plugin: f"plugins.{plugin} = {{}}"}
    compare(work, corpus, {"helpdesk": "test", "office": test}, systems, runs)
    print_changes(work, plugin)


@app.command
def entities(data: Path, /, *, work: Path, runs: int = 3) -> None:
    """English to Spanish, on PUD's news and Wikipedia text, with the names in iso-codes."""
    corpus, test = office(data, "en", "es")
    write_pud(data, work)
    write_labels(work / "labels.nt", "es")
    systems = {"stock": ""} | {
        mode: f"plugins.entities = {{ labels = 'labels.nt', mode = '{mode}' }}"
        for mode in ("offer", "force")
    }
    compare(work, corpus, {"pud": "pud-test", "office": test}, systems, runs)
    print_changes(work, "offer", "pud")


@app.command
def bulgarian(data: Path, output: Path, /) -> None:
    """Train the UDPipe model that post-editing from Bulgarian needs. It takes some minutes."""
    sentences = udpipe.Sentences()
    for part in "dev", "test":
        reader = udpipe.InputFormat.newConlluInputFormat()
        reader.setText("\n".join([*read_lines(data / f"ud/bg_btb-ud-{part}.conllu.gz"), ""]))
        while reader.nextSentence(sentence := udpipe.Sentence(), udpipe.ProcessingError()):
            sentences.append(sentence)
    options = "none", "iterations=8;early_stopping=0", "iterations=6;hidden_layer=100"
    model = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)
    output.write_bytes(model)


def write_pud(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    for code in "en", "es":
        rows = read_lines(data / f"ud/{code}_pud-ud-test.conllu.gz")
        lines = [row.removeprefix("# text = ") for row in rows if row.startswith("# text = ")]
        write_lines(work / f"pud-dev.{code}", lines[:PUD_DEV_LINES])
        write_lines(work / f"pud-test.{code}", lines[PUD_DEV_LINES:])


def write_labels(path: Path, language: str) -> None:
    """Countries and their regions, in the shape of Wikidata's labels."""
    triples = []
    for standard in "3166-1", "3166-2":
        catalogue = gettext.translation(f"iso_{standard}", "/usr/share/locale", [language])
        content = json.loads((ISO_CODES / f"iso_{standard}.json").read_text("utf-8"))
        for at, each in enumerate(content[standard]):
            name = each.get("common_name", each["name"])
            for code, label in ("en", name), (language, catalogue.gettext(name)):
                label = json.dumps(label, ensure_ascii=False)
                triples.append(
                    f"<urn:iso:{standard}:{at}> <http://schema.org/name> {label}@{code} ."
                )
    write_lines(path, triples)


def print_changes(work: Path, system: str, test: str = "helpdesk") -> None:
    """Print the commonest differences from the stock system's output."""
    changes = Counter()
    outputs = (read_lines(work / f"out/systems/{name}/{test}.hyp") for name in ("stock", system))
    for old, new in zip(*outputs, strict=True):
        old, new = old.split(), new.split()
        for kind, *ends in SequenceMatcher(None, old, new).get_opcodes():
            if kind != "equal":
                changes[" ".join(old[ends[0] : ends[1]]), " ".join(new[ends[2] : ends[3]])] += 1
    print(*(f"{old} -> {new} ({n})" for (old, new), n in changes.most_common(15)), sep="; ")


if __name__ == "__main__":
    app()
