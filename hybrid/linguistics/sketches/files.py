"""`hybrid sketches`: the method on parsed corpora in files."""

from pathlib import Path

from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.formats.conllu import UNPARSED, Sentence, read_conllu
from hybrid.formats.dictionary import read_dictionary
from hybrid.linguistics.sketches.links import Chooser, Link, find_links
from hybrid.linguistics.sketches.sketch import Sketch, sketches_of


def require_parsed(sentences: list[Sentence], name: object) -> list[Sentence]:
    if all(word.head == UNPARSED for sentence in sentences for word in sentence.words):
        raise InputError(f"{name}: has no dependencies; parse it with spaCy or UDPipe")
    return sentences


def read_parsed(path: Name) -> list[Sentence]:
    return require_parsed(read_conllu(Path(path)), path)


def word_sketch(corpus: Name, word: str) -> Sketch:
    """Return a lemma's collocates in a CoNLL-U corpus, by relation and best first."""
    sketches = sketches_of(read_parsed(corpus))
    if word.lower() not in sketches:
        near = suggest(word.lower(), sketches)
        remedy = near if near.endswith("?") else "give a frequent lemma"
        raise InputError(f"{corpus}: '{word}' has no collocate that occurs twice; {remedy}")
    return sketches[word.lower()]


def sketch_links(source: Name, target: Name, dictionary: Name) -> list[Link]:
    """Link the sketches of two CoNLL-U corpora, which need not be parallel."""
    pairs = read_dictionary(Path(dictionary), "source", "target")
    sources, targets = (sketches_of(read_parsed(path)) for path in (source, target))
    return list(find_links(sources, targets, pairs))


def choose_translations(text: Name, links: list[Link]) -> list[tuple[int, int, str, str]]:
    """Return the sentence, position (both from 1), form and translation of each word of a CoNLL-U
    text that has unique links."""
    chooser = Chooser(links)
    return [
        (number, at + 1, sentence.words[at].form, translation)
        for number, sentence in enumerate(read_parsed(text), 1)
        for at, translation in chooser.choose(sentence).items()
    ]
