"""A corpus of any size whose vocabulary and phrases keep growing, as those of real text do.

A pair is a few real pairs in a row, in which some words that translate each other are replaced.
The replacements follow Zipf's law: the commoner ones are real, and the endless tail is coined.
"""

import html
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

import numpy as np

import hybrid
from hybrid.core.arrays import Array, offsets_of
from hybrid.core.sentences import AlignedCorpus, Sentences
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.text import create, encode_lines

_REPLACED = 0.3  # of the words that have one partner
_FURTHER_PAIRS = 1.15  # on average, since the real sentences are short
_ZIPF_EXPONENT, _ZIPF_SHIFT = 1.8, 400
_LONGEST = 40  # words in a real sentence that is used
_BLOCK = 20_000


def write_synthetic(real: Path, codes: tuple[str, str], stem: Path, pairs: int) -> None:
    sides = (
        Sentences.encode(html.unescape(tokenizer_for(code).tokenize(line)) for line in lines)
        for code, lines in zip(codes, CorpusFiles.find(real, *codes).read(), strict=True)
    )
    corpus = AlignedCorpus(*sides, hybrid.align(real, *codes, preset="moses"))
    with create(Path(f"{stem}.{codes[0]}")) as source, create(Path(f"{stem}.{codes[1]}")) as target:
        for sources, targets in _blocks(corpus, pairs):
            source.write(encode_lines(sources))
            target.write(encode_lines(targets))


def _blocks(corpus: AlignedCorpus, pairs: int) -> Iterator[list[list[str]]]:
    rng = np.random.default_rng(0)
    usable = np.flatnonzero(np.maximum(corpus.source.lengths, corpus.target.lengths) <= _LONGEST)
    sides = zip(corpus[:2], _replaceable(corpus), strict=True)
    spelt = ([text.words[word] for word in text.tokens[at]] for text, at in sides)
    lexicon = [pair for pair, _ in Counter(zip(*spelt, strict=True)).most_common()]
    for done in range(0, pairs, _BLOCK):
        firsts = offsets_of(1 + rng.poisson(_FURTHER_PAIRS, min(_BLOCK, pairs - done)))
        block = corpus.take(rng.choice(usable, firsts[-1]))
        places = _replaceable(block)
        places = places[:, rng.random(places.shape[1]) < _REPLACED]
        draws = _ZIPF_SHIFT * rng.pareto(_ZIPF_EXPONENT - 1, places.shape[1])
        ranks, which = np.unique(draws.astype(np.int64), return_inverse=True)
        lines = []
        for side, text in enumerate(block[:2]):
            text.tokens[places[side]] = len(text.words) + which
            words = [*text.words, *(_word(lexicon, rank, side) for rank in ranks.tolist())]
            lines.append(Sentences(words, text.tokens, text.offsets[firsts]).decode())
        yield lines


def _replaceable(corpus: AlignedCorpus) -> Array:
    """Return the source and target positions of the words that are linked only to each other."""
    line, places = corpus.links.sentence, []
    wanted = np.ones(len(line), bool)
    for text, positions in zip(corpus[:2], corpus.links, strict=False):
        places.append(at := text.offsets[line] + positions)
        is_word = np.array([word.isalpha() for word in text.words])
        wanted &= is_word[text.tokens[at]] & (np.bincount(at)[at] == 1)
    return np.array(places)[:, wanted]


def _word(lexicon: list[tuple[str, str]], rank: int, side: int) -> str:
    ending, at = divmod(rank, len(lexicon))
    word = lexicon[at][side]
    while ending:
        ending, letter = divmod(ending, len(ascii_lowercase))
        word += ascii_lowercase[letter]
    return word
