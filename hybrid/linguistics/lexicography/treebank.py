"""A treebank with the synset of each word."""

from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.formats.conllu import UNPARSED, Word, read_conllu
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.wordnet.model import Wordnet


class Tagged(NamedTuple):
    words: list[Word]
    synsets: list[int]  # of each word, or NO_SENSE


def read_tagged(file: Name, wordnet: Wordnet, parsed: bool = True) -> list[Tagged]:
    """A sense in the file is the name of a synset, or an English sense key."""
    sentences = [sentence.words for sentence in read_conllu(Path(file))]
    if not any(word.sense for words in sentences for word in words):
        raise InputError(
            f"{file}: no word has Sense= in its last column; add them with `hybrid treebank export`"
        )
    if parsed and all(word.head == UNPARSED for words in sentences for word in words):
        raise InputError(f"{file}: has no parses; get a parser with `hybrid resources get`")
    numbers = wordnet.numbers | {"": NO_SENSE}
    for number, words in enumerate(sentences, 1):
        for word in (word for word in words if word.sense not in numbers):
            raise InputError(
                f"{file}: sentence {number}: the wordnet has no sense '{word.sense[:60]}'; give a "
                "synset such as 03793489-n or a sense key, of the wordnet that --wordnet names"
            )
    return [Tagged(words, [numbers[word.sense] for word in words]) for words in sentences]
