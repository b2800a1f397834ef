"""Finding, reading and caching the wordnets of some languages."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hybrid.core.arrays import Array
from hybrid.core.cache import cached
from hybrid.core.errors import InputError
from hybrid.core.fingerprint import file_fingerprint, fingerprint
from hybrid.core.names import Name
from hybrid.formats import wordnet_database, wordnet_lmf
from hybrid.formats.languages import base_language
from hybrid.formats.lexicon import Lexicon
from hybrid.formats.terms import read_concepts
from hybrid.formats.text import as_lines, require_file, without_compression
from hybrid.formats.wordnet_tab import read_tab
from hybrid.linguistics.resources import catalogue
from hybrid.linguistics.wordnet.extension import extension_of
from hybrid.linguistics.wordnet.joining import join
from hybrid.linguistics.wordnet.model import Wordnet

_INSTALLED = "wn:"  # starts the name of a lexicon in wn's database


class _Source(NamedTuple):
    language: str
    place: str | Path
    version: str


def load_wordnet(
    languages: Iterable[str] = ("en",),
    *,
    wordnets: Mapping[str, Name] | None = None,
    terms: Iterable[Name] = (),
) -> Wordnet:
    """Join the wordnets of `languages` to the English one.

    `wordnets` replace, by language, those that `get_resources` imported: each is a WordNet folder,
    an OMW tab file, a WN-LMF file, or `wn:` and a lexicon of wn's database. `terms` are term
    lists or ontologies that extend them; without a heading, their columns are `languages`.
    """
    wanted = tuple(dict.fromkeys(map(base_language, as_lines(languages))))
    given = {base_language(code): place for code, place in (wordnets or {}).items()}
    found = tuple(_source(code, given.get(code)) for code in dict.fromkeys(["en", *wanted]))
    files = [require_file(Path(each)) for each in as_lines(terms)]  # type: ignore[arg-type]
    lists = tuple(_Source("", file, file_fingerprint(file)) for file in files)
    return _loaded(found, lists, wanted if lists else ())


def _source(language: str, place: Name | None) -> _Source:
    if str(place).startswith(_INSTALLED):
        lexicon = wordnet_lmf.installed_lexicons(str(place).removeprefix(_INSTALLED))[0]
        return _Source(language, str(place), lexicon.specifier())
    path = Path(place) if place else catalogue.wordnet(language).require()
    if not place and len(inside := list(path.iterdir())) == 1:
        path = inside[0]
    files = wordnet_database.files_of(path) if path.is_dir() else [require_file(path)]
    return _Source(language, path, fingerprint(*map(file_fingerprint, files)))


@lru_cache(4)
def _loaded(
    sources: tuple[_Source, ...], terms: tuple[_Source, ...], languages: tuple[str, ...]
) -> Wordnet:
    contents = [(source.language, source.version) for source in (*sources, *terms)]
    version = fingerprint(contents, languages)
    first = _loaded(sources[:1], (), ()) if sources[1:] or terms else None
    return Wordnet(cached(_compile, version, sources, terms, languages), version, first)


def _compile(
    sources: Sequence[_Source], terms: Sequence[_Source], languages: Sequence[str]
) -> dict[str, Array]:
    lexicons = [read_source(source.place, source.language) for source in sources]
    concepts = [each for file in terms for each in read_concepts(Path(file.place), languages)]
    if concepts:
        lexicons += extension_of(concepts, _loaded(tuple(sources), (), ()), str(terms[0].place))
    return join(lexicons)


def read_source(place: Name, language: str) -> Lexicon:
    path = Path(place)
    if str(place).startswith(_INSTALLED):
        found = wordnet_lmf.read_installed(str(place).removeprefix(_INSTALLED))
    elif path.is_dir():
        found = [wordnet_database.read_database(path)]
    elif without_compression(path).suffix == ".xml":
        found = wordnet_lmf.read_lmf(path)
    else:
        found = [read_tab(path, language)]
    for lexicon in found:
        if lexicon.language == language and lexicon.senses:
            return lexicon
    raise InputError(f"{place}: holds no words of '{language}'; name that language's wordnet")
