"""`hybrid wsd`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
from hybrid.core import progress
from hybrid.core.errors import InputError
lazy from hybrid.cli.streams import check_output, read_whole, write_output
lazy from hybrid.formats.factors import escape
lazy from hybrid.formats.text import without_compression


@Parameter(name="*", group="Method")
@dataclass(kw_only=True)
class MethodFlags(options.Flags):
    method: str | None = None
    """classifier (the default for English), encoder (the strongest), ppr (the default elsewhere),
    ppr-w2w, static, lesk++, se-lesk, distributional, mfs or random."""
    selection: bool | None = None
    "For lesk++ and se-lesk: use only the context words in a lexical chain with the target."
    expansion: bool | None = None
    "For lesk++ and se-lesk: add similar words to contexts and glosses."
    vectors: Path | None = None
    "Word vectors in word2vec's text format; by default those of the spaCy model."
    encoder: str | None = None
    "A model on Hugging Face, or its folder; by default google-bert/bert-base-uncased."
    relations: list[Path] | None = None
    "For ppr, ppr-w2w and static: further links, from `hybrid treebank relations` or from UKB."
    seed: int | None = None
    "Of the random method."
    terms: list[Path] | None = None
    "A term list or an ontology that extends the wordnet."


def wsd(
    file: Path | None = None,
    /,
    *,
    language: Annotated[str | None, Parameter(alias="-l")] = None,
    output: options.OptionalOutput = None,
    gold: Path | None = None,
    wordnet: options.Wordnets = None,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    flags: MethodFlags | None = None,
) -> None:
    """Choose word senses. Raganato's XML gives its key format; other text gives word|sense.

    Parameters
    ----------
    file
        FILE.xml, or ordinary text. By default standard input, as ordinary text.
    language
        By default the one that the XML states, or English.
    gold
        A key file. Print precision, recall and F1 instead of the keys.
    """
    check_output(output, file, gold)
    settings: dict[str, Any] = options.given(flags) | {
        "threads": threads,
        "wordnets": options.parse_wordnets(wordnet),
    }
    is_xml = file and without_compression(file).suffix.lower() == ".xml"
    if gold and not is_xml:
        raise InputError("--gold scores the instances of Raganato's XML; name a FILE.xml")
    with progress.shown():
        if file and is_xml:
            answers = hybrid.wsd(file, language=language, **settings)
            scores = hybrid.score_senses(answers, gold) if gold else {}
            shown = {name: f"{value:.1f}" for name, value in scores.items()} or answers
            lines = [f"{label} {value}" for label, value in shown.items()]
        else:
            given = read_whole(file, encoding)
            settings |= {"conllu": given.conllu, "tokenized": tokenized}
            lines = [
                " ".join(f"{escape(word.form)}|{escape(word.key) or '-'}" for word in words)
                for words in hybrid.tag_senses(given.lines, language or "en", **settings)
            ]
    write_output(output, lines)
