"""The file of [unknown-lhs]: the labels that an unknown word may take, with their probabilities."""

from pathlib import Path

from hybrid.core.sentences import split_words
from hybrid.formats.ini_entries import Entry, parse_number
from hybrid.formats.text import read_records


def read_unknown_labels(path: Path) -> dict[str, float]:
    labels = {}
    for number, line in enumerate(read_records(path), 1):
        words, entry = split_words(line), Entry(line, f"{path}:{number}")
        if words:
            chance = parse_number(words[-1], entry, "the probability")
            if len(words) != 2 or chance < 0:
                raise entry.error("expected a label and its probability; write it as `NN 0.4`")
            labels[words[0]] = chance
    return labels
