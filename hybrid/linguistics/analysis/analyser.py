"""Choosing an analyser for a language, and running it over a text."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import batched, chain
from pathlib import Path
from typing import Literal, NamedTuple

from joblib import Parallel, delayed

from hybrid.core import progress
from hybrid.core.errors import InputError
from hybrid.core.fingerprint import file_fingerprint
from hybrid.formats.conllu import MOST_TOKENS, Sentence
from hybrid.formats.languages import base_language
from hybrid.linguistics.analysis import with_simplemma, with_spacy, with_udpipe
from hybrid.linguistics.resources import catalogue

Kind = Literal["auto", "spacy", "udpipe", "simplemma"]
Depth = Literal["tags", "dependencies", "entities"]  # each includes those before it
type Tokens = Sequence[str]

_BATCH = 500  # lines
_WORTH_A_PROCESS = 25_000  # words; starting one takes as long as tagging about this many


class Analyser(NamedTuple):
    """Plain data, so that a step can take it and a process can be sent it."""

    kind: str
    language: str
    model: str = ""  # its path
    version: str = ""

    @classmethod
    def find(cls, language: str, kind: Kind = "auto") -> Analyser:
        """Prefer spaCy, then UDPipe. simplemma serves where spaCy publishes no model."""
        code = base_language(language)
        models = {"spacy": catalogue.spacy_model(code), "udpipe": catalogue.udpipe_model(code)}
        present = [name for name, resource in models.items() if resource.path.exists()]
        published = ["spacy"] * (code in catalogue.SPACY_PACKAGES)
        chosen = [*present, *published, "simplemma"][0] if kind == "auto" else kind
        if chosen == "simplemma":
            return cls(chosen, code, version=with_simplemma.version(code))
        path = models[chosen].require()
        version = file_fingerprint(path / "meta.json" if path.is_dir() else path)
        return cls(chosen, code, str(path), version)

    @staticmethod
    def check_length(tokens: int, place: str) -> None:
        if tokens > MOST_TOKENS:
            raise InputError(
                f"{place}: has {tokens} tokens, and {MOST_TOKENS} are the most that can be "
                "analysed; give one sentence per line"
            )

    def analyse(
        self,
        lines: Sequence[Tokens],
        depth: Depth,
        threads: int = 1,
        name: str = "input",
        lines_before: int = 0,
    ) -> list[Sentence]:
        """Return one tree for each line, with one word for each token."""
        for number, tokens in enumerate(lines, lines_before + 1):
            self.check_length(len(tokens), f"{name}:{number}")
        distinct = list(dict.fromkeys(tuple(tokens) for tokens in lines if tokens))
        shares = sum(map(len, distinct)) // _WORTH_A_PROCESS if self.model else 0
        workers = Parallel(max(1, min(threads, shares)), return_as="generator")
        batches = batched(distinct, _BATCH, strict=False)
        done = []
        with progress.task("annotate", len(distinct)) as advance:
            for batch in workers(delayed(_analyse)(self, each, depth) for each in batches):
                done.append(batch)
                advance(len(batch))
        found = dict(zip(distinct, chain.from_iterable(done), strict=True))
        return [found[tuple(tokens)] if tokens else Sentence([]) for tokens in lines]


def _analyse(analyser: Analyser, lines: Sequence[Tokens], depth: Depth) -> list[Sentence]:
    return _loaded(analyser, depth)(lines)


@cache
def _loaded(analyser: Analyser, depth: Depth) -> Callable[[Sequence[Tokens]], list[Sentence]]:
    parses, model = depth != "tags", Path(analyser.model)
    if analyser.kind == "spacy":
        return with_spacy.Pipeline(model, parses, depth == "entities").analyse
    if analyser.kind == "udpipe":
        return with_udpipe.Pipeline(model, parses).analyse
    return with_simplemma.Lemmatizer(analyser.language).analyse
