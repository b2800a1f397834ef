"""The steps that learn the plugin's tables and write the factored corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hybrid.core.sentences import Sentences, split_words
from hybrid.core.step import Job
from hybrid.formats.factors import surface_of
from hybrid.formats.pharaoh import read_links
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.word_map import write_word_map
from hybrid.linguistics.word_classes import cluster
from hybrid.linguistics.wordnet.loading import load_wordnet
from hybrid.linguistics.wordnet.model import Vocabulary
from hybrid.plugins.annotation import read_analyses
from hybrid.plugins.factors import representatives, rules
from hybrid.plugins.factors.columns import (
    Factorer,
    Meaning,
    as_factor,
    meanings_of,
    token_words,
)

OUTPUT = "output"


class Words(NamedTuple):
    """Which of a wordnet's languages is meant. A step takes it as a list."""

    language: str
    languages: Sequence[str]  # of the columns of `terms`
    terms: Sequence[Path]
    version: str = ""  # of the resources, which a step's name must reflect

    def load(self) -> Vocabulary:
        languages = self.languages if self.terms else [self.language]
        return load_wordnet(languages, terms=self.terms).vocabulary(self.language)


def find_senses(job: Job, text: Path, analyses: Path, words: list[Any], method: str) -> None:
    sentences = read_analyses(analyses, read_lines(text))
    meanings = meanings_of(sentences, Words(*words).load(), method, job.threads)
    write_lines(job.out / OUTPUT, (" ".join(map("|".join, line)) for line in meanings))


def read_meanings(path: Path) -> list[list[Meaning]]:
    text = Sentences.encode(read_lines(path))
    distinct = {word: Meaning(*word.split("|")) for word in text.words}
    return [[distinct[word] for word in split_words(line)] for line in text.decode()]


def find_classes(job: Job, text: Path, count: int) -> None:
    words = Sentences.encode(surface_of(read_lines(text))).map_words(str.lower)
    classes = map(str, cluster(words, count).tolist())
    write_word_map(job.out / OUTPUT, dict(zip(words.words, classes, strict=True)))


def choose_representatives(
    job: Job,
    method: str,
    words: list[Any] | None,
    text: Path,
    analyses: Path,
    senses: Path | None,
    links: Path | None,
) -> None:
    """`words` and the texts are the other language's. Only alignment needs `senses` and `links`."""
    sentences = read_analyses(analyses, read_lines(text))
    lemmas = [[as_factor(word.base) for word in token_words(each)] for each in sentences]
    members = representatives.members_of(Words(*words).load()) if words else {}
    choose = representatives.by_centroid if method == "centroid" else representatives.by_frequency
    chosen = choose(members, Sentences.encode(map(" ".join, lemmas)))
    if senses and links:
        chosen |= representatives.by_alignment(
            (meanings[at].synset, lemma)
            for meanings, linked in zip(read_meanings(senses), _linked(links, lemmas), strict=True)
            for at, own in linked.items()
            for lemma in own
            if meanings[at].synset
        )
    write_word_map(job.out / OUTPUT, chosen)


def learn_rules(
    job: Job,
    kinds: list[str],
    source: Path,
    target: Path,
    analyses: Path,
    senses: Path,
    links: Path,
) -> None:
    sentences = read_analyses(analyses, read_lines(source))
    translations = _linked(links, list(map(split_words, surface_of(read_lines(target)))))
    examples = (
        (keys, "_".join(linked.get(at, [])))
        for sentence, meanings, linked in zip(
            sentences, read_meanings(senses), translations, strict=True
        )
        if linked
        for at, keys in rules.contexts(kinds, token_words(sentence), meanings)
    )
    write_word_map(job.out / OUTPUT, rules.learn(examples))


def _linked(path: Path, targets: list[list[str]]) -> Iterator[dict[int, list[str]]]:
    """Yield, for each line, the target words of each source position."""
    links = read_links(path)
    for number, words in enumerate(targets):
        found = defaultdict(list)
        for source, target in sorted(links.pairs(number)):
            found[source].append(words[target])
        yield found


def write_factors(
    job: Job,
    text: Path,
    analyses: Path | None,
    senses: Path | None,
    columns: list[str],
    substitute: str,
    tables: dict[str, Path],
) -> None:
    lines, factorer = read_lines(text), Factorer.load(columns, substitute, tables)
    sentences = read_analyses(analyses, lines) if analyses else None
    meanings = read_meanings(senses) if senses else None
    write_lines(job.out / OUTPUT, factorer.factor(lines, sentences, meanings))


def concatenate(job: Job, files: list[Path]) -> None:
    write_lines(job.out / OUTPUT, (line for file in files for line in read_lines(file)))
