"""Analysing the engine's own tokens, for any plugin: as steps in training, and for new input."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan, Request
from hybrid.core.step import File, Job, Step
from hybrid.formats.conllu import Sentence, format_conllu, parses_of, read_conllu
from hybrid.formats.markup import words_outside_tags
from hybrid.formats.text import read_lines, write_lines
from hybrid.linguistics.analysis.analyser import Analyser, Depth, Kind
from hybrid.linguistics.analysis.projection import project

ANALYSES = "text.conllu"


def typed_words(tokens: str) -> list[str]:
    """Return the words of a prepared line as the user wrote them: no escapes, tags or factors."""
    return [html.unescape(word.partition("|")[0]) or word for word in words_outside_tags(tokens)]


def analyse_tokens(
    tokens: Sequence[str], origin: Analyser | Path, depth: Depth, threads: int, name: str
) -> list[Sentence]:
    """Return a sentence for each line, with a token for each of its tokens.

    `origin` is an analyser, or the user's CoNLL-U of the same text.
    """
    lines = list(map(typed_words, tokens))
    if isinstance(origin, Analyser):
        return origin.analyse(lines, depth, threads, name)
    parses = parses_of(origin, [" ".join(words) for words in lines], name)
    return list(map(project, parses, lines, strict=True))


def analyse_request(request: Request, kind: Kind, depth: Depth) -> list[Sentence]:
    origin = request.conllu or Analyser.find(str(request.languages[0]), kind)
    return analyse_tokens(request.tokens, origin, depth, request.threads, request.name)


def require_corpus(plan: Plan, plugin: str) -> None:
    if not plan.corpus:
        raise InputError(f"plugins.{plugin}: needs a training corpus; remove 'ini' from the system")


def analysis_step(tokens: File, language: str, origin: Analyser | Path, depth: Depth) -> File:
    given = {"conllu": origin} if isinstance(origin, Path) else {"analyser": list(origin)}
    return Step(f"annotate {language}", annotate, tokens=tokens, depth=depth, **given) / ANALYSES


def annotate(
    job: Job, tokens: Path, depth: Depth, analyser: Sequence[Any] = (), conllu: Path | None = None
) -> None:
    lines, origin = read_lines(tokens), conllu or Analyser(*analyser)
    sentences = analyse_tokens(lines, origin, depth, job.threads, "the training text")
    write_lines(job.out / ANALYSES, format_conllu(sentences, [""] * len(lines)))


def read_analyses(analyses: Path, lines: Sequence[str]) -> list[Sentence]:
    """Read what an analysis step made of `lines`, of which the empty ones have no sentence."""
    sentences = iter(read_conllu(analyses))
    return [next(sentences) if words_outside_tags(line) else Sentence([]) for line in lines]
