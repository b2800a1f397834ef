"""Getting parses, in training and for new input, as trees with one word for each token."""

from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan, Request
from hybrid.core.step import File
from hybrid.formats.conllu import UNPARSED, Sentence, parse_conllu
from hybrid.formats.text import open_bytes, stream_lines
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.analysis.analyser import Analyser
from hybrid.plugins.annotation import analyse_tokens, analysis_step, require_corpus


def parser_for(language: str) -> Analyser:
    analyser = Analyser.find(language)
    if not analyser.model:
        raise InputError(
            f"there is no parser for '{language}'; get one with `hybrid resources get {language}`, "
            "or put a .conllu file beside each text"
        )
    return analyser


def parse_step(plan: Plan, side: str, plugin: str) -> File:
    require_corpus(plan, plugin)
    language = getattr(plan, side)
    origin = plan.conllu.get(side) or parser_for(language)
    return analysis_step(plan.tokens[side], language, origin, "dependencies")


def parse_request(request: Request) -> list[Tree]:
    if not (request.conllu or request.languages[0]):
        raise InputError(f"{request.ini}: its input must be parsed; give the languages, -s and -t")
    origin = request.conllu or parser_for(str(request.languages[0]))
    found = analyse_tokens(request.tokens, origin, "dependencies", request.threads, request.name)
    return [token_tree(each, line, request.conllu) for line, each in enumerate(found, 1)]


def token_tree(sentence: Sentence, line: int, name: object) -> Tree:
    """A token of several words takes the analysis of the one that depends on no other of them."""
    words = sentence.words
    if any(word.head == UNPARSED for word in words):
        raise InputError(f"{name}: the sentence of line {line} has no parse; fill in its heads")
    if sentence.multiwords:
        tokens = sentence.tokens
        places = {word: at for at, token in enumerate(tokens) for word in token.words}
        mains = (min(span, key=lambda at: words[at].head in span) for _, span in tokens)
        words = [
            words[at]._replace(form=token.form, head=places.get(words[at].head, words[at].head))
            for at, token in zip(mains, tokens, strict=True)
        ]
    return Tree(str(line), line, words)


def stream_blocks(analyses: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and CoNLL-U of each sentence that an analysis step wrote."""
    with open_bytes(analyses) as stream:
        for is_text, block in groupby(
            chain.from_iterable(stream_lines(stream, str(analyses))), bool
        ):
            if is_text:
                rows = list(block)
                yield int(rows[0].rpartition(" ")[2]), rows


def tree_of(line: int, rows: list[str]) -> Tree:
    return token_tree(parse_conllu(rows, "the analysis")[0], line, "the training text's CoNLL-U")


def stream_trees(analyses: Path) -> Iterator[Tree]:
    """A tree's number is its line. Empty lines have none."""
    return (tree_of(*block) for block in stream_blocks(analyses))
