"""The step from parsed corpora to what the decoder is offered."""

import html
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from hybrid.core.step import Job
from hybrid.engine.tables.word_pairs import read_word_pairs
from hybrid.formats.conllu import Sentence
from hybrid.formats.dictionary import LEAST_CHANCE
from hybrid.formats.factors import escape
from hybrid.formats.json_file import write_json
from hybrid.linguistics.sketches.files import read_parsed
from hybrid.linguistics.sketches.links import find_links
from hybrid.linguistics.sketches.phrases import phrase_pairs
from hybrid.linguistics.sketches.sketch import sketches_of
from hybrid.plugins.sketches.table import write_table

TABLE, CHOICES = "phrase-table.sketches.gz", "sketches.json"
_MOST_FORMS = 6


def link_sketches(
    job: Job, corpora: list[Path], pairs: list[tuple[str, str]], tables: list[Path], mode: str
) -> None:
    """Without the `pairs` of a dictionary, the single words of the `tables` serve as one."""
    source, target = map(read_parsed, corpora)
    dictionary = pairs or _lemma_pairs(tables, _lemmas(source), _lemmas(target))
    links = list(find_links(sketches_of(source), sketches_of(target), dictionary))
    if mode == "table":
        write_table(job.out / TABLE, phrase_pairs(links, source, target))
        return
    links = [link for link in links if link.unique]
    forms: dict[str, Counter[str]] = {link.translation: Counter() for link in links}
    for word in (word for sentence in target for word in sentence.words):
        if word.base in forms:
            forms[word.base][escape(word.form.lower())] += 1
    commonest = {
        lemma: [f for f, _ in each.most_common(_MOST_FORMS)] for lemma, each in forms.items()
    }
    write_json(job.out / CHOICES, {"links": links, "forms": commonest}, indent=None)


def _lemmas(sentences: list[Sentence]) -> dict[str, str]:
    counts = Counter((w.form.lower(), w.base) for each in sentences for w in each.words)
    return dict(pair for pair, _ in reversed(counts.most_common()))


def _lemma_pairs(tables: list[Path], *lemmas: dict[str, str]) -> Iterator[tuple[str, str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for pairs, amounts in map(read_word_pairs, tables):
        sources, targets = (
            [known.get(html.unescape(word).lower(), "") for word in words]
            for known, words in zip(lemmas, pairs[:2], strict=True)
        )
        for first, second, amount in zip(pairs.first, pairs.second, amounts.tolist(), strict=True):
            counts[sources[first]][targets[second]] += amount
    for word, translations in counts.items():
        least = LEAST_CHANCE * translations.total()
        yield from (
            (word, each) for each, n in translations.items() if word and each and n >= least
        )
