"""Lemmas from simplemma's dictionaries, for a language that has no tagger."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache, partial
from importlib.metadata import version as installed_version

from hybrid.core.errors import InputError
from hybrid.core.extras import optional
from hybrid.formats.conllu import Sentence, Word

_PURPOSE = "finding lemmas"
_TAGS = {"P": "PUNCT", "N": "NUM", "S": "SYM"}  # by Unicode category


def version(language: str) -> str:
    known = optional("simplemma.strategies.dictionaries.dictionary_factory", _PURPOSE)
    if language not in known.SUPPORTED_LANGUAGES:
        raise InputError(
            f"no analyser knows the language '{language}'; check the code, give CoNLL-U, or "
            f"import a UDPipe model with: hybrid resources get {language} --from FILE.udpipe"
        )
    return installed_version("simplemma")


class Lemmatizer:
    def __init__(self, language: str) -> None:
        self._lemma = partial(optional("simplemma", _PURPOSE).lemmatize, lang=language)
        self._word = lru_cache(1 << 18)(self._look_up)

    def analyse(self, lines: Sequence[Sequence[str]]) -> list[Sentence]:
        return [Sentence(list(map(self._word, tokens))) for tokens in lines]

    def _look_up(self, form: str) -> Word:
        if any(map(str.isalpha, form)):
            return Word(form, self._lemma(form))
        kinds = {unicodedata.category(letter)[0] for letter in form}
        return Word(form, form, _TAGS.get("N" if "N" in kinds else max(kinds), ""))
