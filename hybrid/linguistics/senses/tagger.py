"""A method, with the wordnet that it chooses from."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from typing import Any, NamedTuple

from hybrid.core.names import Name
from hybrid.core.validation import validated
from hybrid.formats.languages import base_language
from hybrid.linguistics.senses.methods import MethodSettings, check_method, default_method
from hybrid.linguistics.wordnet.loading import load_wordnet
from hybrid.linguistics.wordnet.model import Vocabulary


class SenseTagger(NamedTuple):
    vocabulary: Vocabulary
    settings: MethodSettings

    @classmethod
    def create(
        cls,
        language: str,
        method: str | None = None,
        wordnets: Mapping[str, Name] | None = None,
        terms: Iterable[Name] = (),
        **settings: Any,
    ) -> SenseTagger:
        code = base_language(language)
        given = {key: _plain(value) for key, value in settings.items()}
        checked = validated(
            MethodSettings, given | {"method": method or default_method(code)}, "wsd"
        )
        check_method(checked.method, code)
        return cls(load_wordnet([code], wordnets=wordnets, terms=terms).vocabulary(code), checked)


def _plain(value: object) -> object:
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return fspath(value) if isinstance(value, PathLike) else value
