"""Analysing the engine's own tokens, for any plugin: as steps in training, and for new input."""

import html
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.core.budget import room_for
from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan, Request
from hybrid.core.shards import cut, shard_count, text_of_shards
from hybrid.core.shelf import Kept, new_shelf
from hybrid.core.step import File, Job, Step
from hybrid.formats.conllu import Sentence, format_conllu, read_conllu
from hybrid.formats.markup import words_outside_tags
from hybrid.formats.parsed_lines import parses_of
from hybrid.formats.text import each_line, encode_lines, read_lines, write_blocks, write_lines
from hybrid.linguistics.analysis.analyser import Analyser, Depth, Kind
from hybrid.linguistics.analysis.projection import project

ANALYSES = "text.conllu"
_NAME = "the training text"
_BYTES_PER_WORD = 1500
_FEWEST_WORDS = 1000  # in a shard that is cut for a cluster's sake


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
    if conllu:
        sentences = analyse_tokens(lines := read_lines(tokens), conllu, depth, job.threads, _NAME)
        return write_lines(job.out / ANALYSES, format_conllu(sentences, [""] * len(lines)))
    sizes = np.fromiter((len(line.split()) for line in each_line(tokens)), np.int64)
    runs = cut(sizes, shard_count(int(sizes.sum()), room_for(_BYTES_PER_WORD), _FEWEST_WORDS))
    with new_shelf(len(runs) > 1) as shelf:
        text = each_line(tokens)
        shards = shelf.put_each((run.start, [*islice(text, run.stop - run.start)]) for run in runs)
        analyse = partial(_annotate_shard, Analyser(*analyser), depth, job.threads)
        write_blocks(job.out / ANALYSES, text_of_shards(analyse, shards, shelf))


def _annotate_shard(
    analyser: Analyser, depth: Depth, threads: int, shard: Kept[tuple[int, list[str]]]
) -> Iterator[bytes]:
    before, lines = shard.get()
    sentences = analyser.analyse(list(map(typed_words, lines)), depth, threads, _NAME, before)
    yield encode_lines(format_conllu(sentences, [""] * len(lines), before))


def read_analyses(analyses: Path, lines: Sequence[str]) -> list[Sentence]:
    """Read what an analysis step made of `lines`, of which the empty ones have no sentence."""
    sentences = iter(read_conllu(analyses))
    return [next(sentences) if words_outside_tags(line) else Sentence([]) for line in lines]
