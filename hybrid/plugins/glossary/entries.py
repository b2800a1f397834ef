"""A glossary as prepared phrases, with their inflected forms."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from hybrid.core.sentences import split_words
from hybrid.engine.edit.linking import diagonal_links
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.engine.prepare.truecaser import Truecaser
from hybrid.engine.tables.word_pairs import word_translations
from hybrid.formats.extract_files import parse_amounts, read_fields
from hybrid.formats.languages import base_language
from hybrid.formats.table_kind import INDICATOR
from hybrid.formats.text import write_lines
from hybrid.linguistics.inflection import Inflector, Term

# The translations of each source term, with their chances; those that the user typed have 1.
Entries = dict[Term, dict[Term, float]]
SCORE_COUNT = 2  # the chance, and a constant whose weight is the reward for using a term


def prepare_entries(
    terms: Sequence[tuple[str, str]],
    languages: Sequence[str],
    inflect: bool,
    tables: Sequence[Path],
    as_typed: bool,
) -> Entries:
    """Phrase `tables` show which endings of the two languages answer each other.

    Translations kept `as_typed` are not split, so that no space can come into one such as I+D.
    """
    source, target = map(tokenizer_for, languages)
    spell = target.escape if as_typed else target.tokenize
    pairs = [(tuple(source.tokenize(f).split()), tuple(spell(e).split())) for f, e in terms]
    pairs = list(filter(all, pairs))
    entries: Entries = defaultdict(dict)
    for term, translation in pairs:
        entries[term][translation] = 1.0
    if inflect:
        typed = set(entries)
        inflector = Inflector(list(map(base_language, languages)), word_translations(tables))
        for pair in pairs:
            for term, translation, chance in inflector.variants(*pair):
                if term not in typed and pair[0] != pair[1]:  # a name that stays is not inflected
                    entries[term].setdefault(translation, chance)
    return dict(entries)


def capitalized(term: Term) -> Term:
    return (term[0][0].upper() + term[0][1:], *term[1:])


def with_casings(entries: Entries, truecaser: Truecaser) -> Entries:
    """Add the spellings in which a table meets each term, once the input is truecased."""
    spelt = dict(entries)
    for term, translations in entries.items():
        if " ".join(term).islower():
            cased = {capitalized(each): chance for each, chance in translations.items()}
            spelt.setdefault(capitalized(term), cased)
        inside = truecaser.truecase(" ".join([",", *term])).split()[1:]
        spelt.setdefault(tuple(inside), translations)
    return spelt


def write_entries(path: Path, entries: Entries) -> None:
    rows = (
        f"{' '.join(term)} ||| {' '.join(each)} ||| {chance:g} {INDICATOR} ||| "
        + diagonal_links(len(term), len(each))
        for term, translations in entries.items()
        for each, chance in translations.items()
    )
    write_lines(path, sorted(rows))


def read_entries(path: Path) -> Entries:
    sources, targets, scores = read_fields(path, "source ||| target ||| scores")
    chances = parse_amounts([field.strip().partition(" ")[0] for field in scores], path).tolist()
    entries: Entries = defaultdict(dict)
    for source, target, chance in zip(sources, targets, chances, strict=True):
        entries[tuple(split_words(source))][tuple(split_words(target))] = chance
    return dict(entries)
