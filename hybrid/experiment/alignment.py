"""`hybrid align`: word links for a corpus."""

from pathlib import Path
from typing import Any

from hybrid.core.budget import Memory, limited
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.sentences import Links, Sentences
from hybrid.core.threads import thread_count
from hybrid.engine.align.aligner import align_sentences
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.engine.recipe import Recipe
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.factors import select_factors
from hybrid.formats.text import UTF8, each_line
from hybrid.system.folder import SOURCE, TARGET, ModelFolder


def align(
    corpus: Name,
    source: str | None = None,
    target: str | None = None,
    *,
    model: Name | None = None,
    tokenized: bool = False,
    encoding: str = UTF8,
    memory: Memory = None,
    threads: int | None = None,
    **settings: Any,
) -> Links:
    """Link the tokens of each sentence pair; `links.pairs(i)` lists those of line i.

    A trained `model` gives the languages and the priors, with which even one pair is aligned well.
    `settings` are `preset`, `symmetrization` and the `alignment_...` keys of an experiment file.
    """
    aligner, threads = Recipe.resolve(settings, "align").aligner, thread_count(threads)
    if folder := ModelFolder.open(model, source, target) if model else None:
        source, target = folder.language(SOURCE), folder.language(TARGET)
    if not (source and target):
        raise InputError("align needs the languages; give -s and -t, or --model")
    files = CorpusFiles.find(Path(corpus), source, target, encoding)

    def encode(language: str, path: Path) -> Sentences:
        lines = each_line(path, files.encoding)
        text = Sentences.encode(
            lines if tokenized else map(tokenizer_for(language).tokenize, lines)
        )
        return select_factors(text, [0], str(path))

    with limited(memory):
        files.line_count()
        known = folder.alignment_priors() if folder else None
        sides = encode(source, files.source), encode(target, files.target)
        return align_sentences(*sides, aligner, threads, known)
