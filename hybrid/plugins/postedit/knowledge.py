"""What post-editing knows of words: from the system's tables and language model, and a lexicon."""

import html
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from hybrid.core.errors import ModelError
from hybrid.core.step import Job
from hybrid.engine.decode.feature import LANGUAGE_MODEL
from hybrid.engine.lm.model import LanguageModel
from hybrid.engine.tables.word_pairs import read_word_pairs, word_counts
from hybrid.formats.factors import escape
from hybrid.formats.json_file import read_json, write_json
from hybrid.formats.languages import base_language
from hybrid.formats.morphological_lexicon import read_lexicon
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.toml_file import read_toml
from hybrid.linguistics.inflection import lemmas_of_forms
from hybrid.linguistics.postediting.editing import Knowledge
from hybrid.linguistics.postediting.lexicon import Lexicon
from hybrid.linguistics.postediting.rule_file import RuleSet

RULES, LEXICON = "postedit.toml", "postedit-lexicon.json"
_LONGEST_ENDING, _SHORTEST_STEM = 3, 5
_LEAST_LINKS = 2
_LISTED = 0.5  # the frequency of a form that only the word list has


def build_lexicon(job: Job, stated: Path | None, language: str, tables: list[Path]) -> None:
    """`language` is the source's."""
    counts, pairs = Counter[str](), Counter[tuple[str, str]]()
    for word, count in word_counts(tables, 1, job.threads).items():
        counts[html.unescape(word).lower()] += count
    lemmas = lemmas_of_forms(base_language(language))
    for found, amounts in map(read_word_pairs, tables):
        sources = [list(_keys(word.lower(), lemmas)) for word in found.first_words]
        for first, second, amount in zip(found.first, found.second, amounts.tolist(), strict=True):
            for key in sources[first]:
                pairs[key, found.second_words[second].lower()] += amount
    content = {
        "rows": read_lexicon(stated) if stated else [],
        "counts": counts,
        "translations": {
            f: e for (f, e), n in reversed(pairs.most_common()) if e.isalpha() and n >= _LEAST_LINKS
        },
    }
    write_json(job.out / LEXICON, content, indent=None)


def _keys(form: str, lemmas: Mapping[str, str]) -> Iterator[str]:
    """Yield what a form shares with others of its word: its lemma, then ever shorter stems."""
    if form.isalpha():
        yield lemmas.get(form, form)
        sizes = range(len(form), max(len(form) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1)
        yield from (f"{form[:size]}-" for size in sizes)


def load_knowledge(model: Path, ini: Path, languages: tuple[str, str]) -> tuple[RuleSet, Knowledge]:
    rules = RuleSet.parse(read_toml(model / RULES), str(model / RULES))
    content = read_json(model / LEXICON)
    lemmas, listed = (lemmas_of_forms(base_language(code)) for code in languages)
    try:
        counts, translations = dict(content["counts"]), dict(content["translations"])
        rows = [*rules.words, *content["rows"]]
        lexicon = Lexicon(rows, rules.paradigms, lambda w: counts.get(w) or _LISTED * (w in listed))
    except TypeError, LookupError, ValueError, AttributeError:
        raise ModelError(f"{model / LEXICON}: is damaged; train the model again") from None
    language_model = cache(lambda: _language_model(MosesIni.read(ini)))
    return rules, Knowledge(
        lexicon,
        lambda form: next(filter(None, map(translations.get, _keys(form, lemmas))), ""),
        lambda words: language_model().score([escape(" ".join(words))])[0],
    )


def _language_model(ini: MosesIni) -> LanguageModel:
    for line in ini.features():
        if line.type == LANGUAGE_MODEL and line.arguments.get("factor", "0") == "0":
            return LanguageModel.load(ini.file_of(line.arguments["path"]))
    raise ModelError(f"{ini.path}: has no KENLM of words; remove each 'tolerance' from {RULES}")
