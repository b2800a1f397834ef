"""`hybrid rmrs`: the structures that post-editing works on, as SimpleMRS."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.engine.decode.source import Input
from hybrid.engine.prepare.tokenizer import normalize, tokenizer_for
from hybrid.formats.conllu import Sentence
from hybrid.formats.mrs import format_mrs
from hybrid.formats.placeholders import TokenizedLine
from hybrid.formats.text import as_lines
from hybrid.plugins.annotation import analyse_tokens
from hybrid.plugins.postedit.plugin import Postedit
from hybrid.plugins.postedit.source import Semantics
from hybrid.plugins.trees.parsed import parser_for, token_tree
lazy from hybrid.system.folder import ModelFolder
lazy from hybrid.system.translator import Translator


def rmrs(
    lines: Iterable[str],
    language: str | None = None,
    *,
    model: Name | None = None,
    conllu: Name | None = None,
    threads: int | None = None,
    name: str = "input",
) -> list[str]:
    """Return a structure for each sentence, with links to the characters of its line.

    With a `model` that has the postedit plugin, they are projected onto the decoder's output.
    """
    given = Input(as_lines(lines), name, conllu=Path(conllu) if conllu else None)
    if bool(language) == bool(model):
        raise InputError("rmrs: give either the text's language or a model, with -l or --model")
    if model:
        return _projected(given, Translator(ModelFolder.open(model), threads))
    tokens = list(map(tokenizer_for(str(language)).tokenize, given.lines))
    origin = given.conllu or parser_for(str(language))
    sentences = analyse_tokens(tokens, origin, "dependencies", thread_count(threads), name)
    found = []
    for number, (line, sentence) in enumerate(
        zip(map(normalize, given.lines), sentences, strict=True), 1
    ):
        words = list(token_tree(sentence, number, conllu).words)
        source = Semantics.of(line, Sentence(words), str(language))
        bounds = TokenizedLine(line, source.tokens).bounds
        found += _formatted(
            source, line, [(bounds[s.start][0], bounds[s[-1]][1]) for s in source.spans]
        )
    return found


def _projected(given: Input, translator: Translator) -> list[str]:
    plugin = next((p for p in translator.preparation.plugins if isinstance(p, Postedit)), None)
    if not plugin:
        raise InputError(
            f"{translator.folder.home}: was trained without plugins.postedit; give -l instead"
        )
    with translator.search(given, tokenized=False) as search:
        editors = list(plugin.editors(search.request, [each[0] for each in search.lists]))
    found = []
    for (source, editor), notes in zip(editors, search.request.notes, strict=True):
        forms = [notes.hidden.get(token.form, token.form) for token in editor.tokens]
        places = {token: at for at, token in enumerate(editor.tokens)}
        for each in source.predications:
            token = editor.anchors.get(each)
            each.anchor = [places[token]] if token else []
        found += _formatted(source, " ".join(forms), TokenizedLine(" ".join(forms), forms).bounds)
    return found


def _formatted(source: Semantics, text: str, spans: Sequence[tuple[int, int]]) -> list[str]:
    return ["\n".join(format_mrs(each, text, spans)) for each in source.structures]
