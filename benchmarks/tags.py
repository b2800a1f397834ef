"""Inline tags on Salesforce's help, and the time that a long line takes."""

import time
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import cyclopts

import hybrid
from hybrid.formats.text import read_lines


def elements(line: str) -> list[tuple[str, str]]:
    root = ElementTree.fromstring(f"<line>{line}</line>")
    return [(each.tag, "".join(each.itertext()).lower()) for each in root.iter()][1:]


def main(model: Path, stem: Path, /) -> None:
    """`stem` is a corpus with tags, in the model's languages."""
    translator = hybrid.load(model)
    sources, references = (read_lines(Path(f"{stem}.{code}")) for code in translator.languages)
    counts = Counter()
    for texts in zip(sources, references, translator.translate(sources), strict=True):
        source, reference, output = map(elements, texts)  # fails on what is not well formed
        counts["lines with the source's tags"] += Counter(tag for tag, _ in source) == Counter(
            tag for tag, _ in output
        )
        counts["elements"] += len(source)
        whole = "".join(ElementTree.fromstring(f"<line>{texts[2]}</line>").itertext()).lower()
        present = [each for each in reference if each[1] in whole]
        counts["whose reference text is in the output"] += len(present)
        counts["and exactly inside the tag"] += sum(each in output for each in present)
    print(len(sources), "lines", *(f"{count} {name}" for name, count in counts.items()), sep="\n")
    words = " ".join(sources).split()
    for size in 1000, 10_000, 30_000:
        start = time.perf_counter()
        translator.translate([" ".join(words[:size])])
        print(f"one line of {size} words: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    cyclopts.run(main)
