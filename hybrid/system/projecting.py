"""`hybrid project`: labels carried to another language, in the three ways of Tolosi et al."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.core.sentences import Links
from hybrid.engine.align.settings import MAX_SENTENCE_LENGTH
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.formats.conllu import Word
from hybrid.formats.entities import entities_of, with_entities
from hybrid.formats.labelled import Labelled, has_columns, labels_of, parse_labelled, read_labelled
from hybrid.formats.text import UTF8, read_records, require_same_length
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.projection.carrying import carry
from hybrid.plugins.annotation import typed_words
from hybrid.plugins.external import Program
from hybrid.system.folder import SOURCE, TARGET, ModelFolder
from hybrid.system.linking import link_words, read_word_links
lazy from hybrid.engine.prepare.detokenizer import Detokenizer
lazy from hybrid.formats.factors import escape
lazy from hybrid.system.tagging import Tagging
lazy from hybrid.system.translator import Translator, load


def project_parallel(
    labelled: Name,
    translation: Name,
    *,
    source: str | None = None,
    target: str | None = None,
    model: Name | None = None,
    alignment: Name | None = None,
    entities: Mapping[str, str] | None = None,
    encoding: str = UTF8,
    threads: int | None = None,
) -> Labelled:
    """Return an existing translation, raw or in columns, with the labels of its original.

    `source` and `target` are their languages. A `model` of these, in either direction, guides the
    word links, unless an `alignment` gives them. `entities` keeps some classes, under new names.
    """
    folder = ModelFolder.open(model) if model else None
    is_reversed = bool(folder and _is_reversed(folder, source, target))
    if folder and not target:
        target = folder.language(SOURCE if is_reversed else TARGET)
    given = _with_labels(read_labelled(Path(labelled), encoding), labelled)
    text = _read_text(Path(translation), target, encoding)
    if len(given.sentences) != len(text.sentences):  # an empty line has no sentence in CoNLL
        text = text._replace(sentences=[tree for tree in text.sentences if tree.words])
    counts = len(given.sentences), len(text.sentences)
    require_same_length(labelled, counts[0], translation, counts[1], "sentence")
    if alignment:
        links = read_word_links(alignment, _words(given.sentences), _words(text.sentences))
    else:
        links = _links(given.sentences, text.sentences, folder, is_reversed, threads)
    return _carried(given, text, links, entities)


def project_translated(
    labelled: Name,
    model: Name,
    *,
    entities: Mapping[str, str] | None = None,
    encoding: str = UTF8,
    threads: int | None = None,
    **options: Any,
) -> Labelled:
    """Translate a labelled corpus, and return the translation with its labels.

    `options` are those of `load`.
    """
    given = _with_labels(read_labelled(Path(labelled), encoding), labelled)
    translator = load(model, threads=threads, **options)
    text = _translated(given.sentences, translator)
    links = _links(given.sentences, text, _folder_of(translator), False, threads)
    return _carried(given, Labelled(text, given.layout), links, entities)


def project_tagged(
    text: Name,
    model: Name,
    *,
    labels: Iterable[str] = (),
    tagger: Program | None = None,
    labeller: Name | None = None,
    entities: Mapping[str, str] | None = None,
    timeout: float | None = None,
    encoding: str = UTF8,
    threads: int | None = None,
    **options: Any,
) -> Labelled:
    """Translate a text, raw or in columns, tag the translation, and carry its labels back.

    `labels` are any of "entities" (the default), "senses" and "roles", for the built-in taggers. A
    `labeller` finds the roles. A `tagger` replaces those: a shell command or a function that makes
    the lines of a CoNLL or CoNLL-U file from lines of tokens, within `timeout` seconds.
    """
    translator = load(model, timeout=timeout, threads=threads, **options)
    source, target = translator.languages
    tagging = Tagging.create(target, labels, tagger, labeller, timeout, threads)
    given = _read_text(Path(text), source, encoding)
    tagged = tagging.tag(_translated(given.sentences, translator), f"the translation of {text}")
    links = _links(tagged, given.sentences, _folder_of(translator), True, threads)
    bare = given._replace(sentences=list(map(tagging.cleared, given.sentences)))
    return _carried(Labelled(tagged, given.layout), bare, links, entities)


def _is_reversed(folder: ModelFolder, source: str | None, target: str | None) -> bool:
    own = folder.languages
    for is_reversed, (first, second) in enumerate([own, own[::-1]]):
        if (source or first, target or second) == (first, second) or not any(own):
            return bool(is_reversed)
    raise InputError(f"{folder.home}: has '{own[0]}' and '{own[1]}'; give those as -s and -t")


def _folder_of(translator: Any) -> ModelFolder | None:
    return translator.folder if isinstance(translator, Translator) else None


def _labels_words(tree: Tree) -> bool:
    return bool(tree.predicates) or any(word.entity or word.sense for word in tree.words)


def _with_labels(given: Labelled, path: Name) -> Labelled:
    if any(_labels_words(tree) or labels_of(tree) for tree in given.sentences):
        return _within_limit(given, path)
    raise InputError(f"{path}: has no entities, senses, roles or sentence labels; label it first")


def _within_limit(text: Labelled, path: Name) -> Labelled:
    for tree in text.sentences:
        if len(tree.words) > MAX_SENTENCE_LENGTH:
            raise InputError(
                f"{path}: sentence {tree.name} has over {MAX_SENTENCE_LENGTH} words, which cannot "
                "be aligned; split it"
            )
    return text


def _read_text(path: Path, language: str | None, encoding: str) -> Labelled:
    lines = read_records(path, encoding)
    if has_columns(path, lines):
        return _within_limit(parse_labelled(lines, path), path)
    if not language:
        raise InputError(f"{path}: is raw text, whose tokens depend on its language; give -t")
    trees = [_tokenized(line, language, at, str(at)) for at, line in enumerate(lines, 1)]
    return _within_limit(Labelled(trees), path)


def _tokenized(line: str, language: str, number: int, name: str) -> Tree:
    words = list(map(Word, typed_words(tokenizer_for(language).tokenize(line))))
    return Tree(name, number, words, comments={"text": line})


def _translated(trees: Sequence[Tree], translator: Any) -> list[Tree]:
    source, target = translator.languages
    detokenizer = Detokenizer(source)

    def text(tree: Tree) -> str:
        spaced = " ".join(word.form for word in tree.words)
        tokens = escape(spaced)
        return tree.comments.get("text") or detokenizer.detokenize(tokens, spaced, tokens)

    lines = translator.translate(list(map(text, trees)))
    return [
        _tokenized(line, target, tree.number, tree.name)
        for tree, line in zip(trees, lines, strict=True)
    ]


def _words(trees: Sequence[Tree]) -> list[list[Word]]:
    return [tree.words for tree in trees]


def _links(
    labelled: Sequence[Tree],
    bare: Sequence[Tree],
    folder: ModelFolder | None,
    is_reversed: bool,
    threads: int | None,
) -> Links:
    """A model's priors are for its own direction. Sentence labels need no links."""
    first, second = _words(labelled), _words(bare)
    if not any(map(_labels_words, labelled)):
        return link_words([[]] * len(first), [[]] * len(first))
    known = folder.alignment_priors() if folder else None
    if is_reversed:
        return link_words(second, first, known, threads).swapped()
    return link_words(first, second, known, threads)


def _carried(
    given: Labelled, text: Labelled, links: Links, entities: Mapping[str, str] | None
) -> Labelled:
    def renamed(tree: Tree, names: Mapping[str, str]) -> Tree:
        kept = (
            e._replace(label=names[e.label]) for e in entities_of(tree.words) if e.label in names
        )
        return tree._replace(words=with_entities(tree.words, kept))

    trees = carry(given.sentences, text.sentences, links)
    if entities:
        found = {each.label for tree in given.sentences for each in entities_of(tree.words)}
        if found and found.isdisjoint(entities):
            raise InputError(f"no entity is a {' or '.join(entities)}; {suggest('', found)}")
        trees = [renamed(tree, entities) for tree in trees]
    needs_conllu = any(t.predicates or t.lines or any(w.sense for w in t.words) for t in trees)
    is_raw = text.layout == "conllu" and not needs_conllu
    return Labelled(trees, "conllu" if needs_conllu else given.layout if is_raw else text.layout)
