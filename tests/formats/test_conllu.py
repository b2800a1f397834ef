import random

import pytest

from hybrid import HybridError
from hybrid.formats.conllu import (
    ROOT,
    Sentence,
    Token,
    Word,
    conllu_beside,
    format_conllu,
    parse_conllu,
)
from hybrid.formats.parsed_lines import by_line
from tests.toy_resources import conllu


def random_sentence(rng):
    size = rng.randint(1, 6)
    words = [
        Word(
            rng.choice(["a", "#", "é|", "1 000"]),
            "l",
            "X",
            "",
            "A=B|C=D",
            rng.randrange(-2, size),
            "dep",
            rng.choice(["", "B-ORG"]),
        )
        for _ in range(size)
    ]
    return Sentence(words, [Token("ab", range(size - 2, size))] * (size > 2))


@pytest.mark.parametrize("seed", range(20))
def test_what_is_written_is_read(seed):
    rng = random.Random(seed)
    sentences = [random_sentence(rng) for _ in range(4)]
    assert parse_conllu(format_conllu(sentences, ["x\ny"] * 4), "f") == sentences


def test_sentences_of_one_line_become_one_tree():
    sentences = parse_conllu(
        conllu("Go/go/VERB/0/root", "1-2/del de/de/ADP/2/case el/el/DET/0/root"), "f"
    )
    empty, line = by_line(sentences, [" ", "Go  del"], "f", "text")
    assert empty.words == []
    assert [word.head for word in line.words] == [ROOT, 2, 0]
    assert line.tokens == [("Go", range(1)), ("del", range(1, 3))]


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["a c"], "has 'b' where line 1 of text has 'c'"), (["a b", "c"], "line 2"), ([], "goes on")],
)
def test_another_text_is_refused(lines, message):
    with pytest.raises(HybridError, match=message):
        by_line(parse_conllu(conllu("a b"), "f"), lines, "f", "text")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["1 a _"], "f:1: expected a word's number"),
        (conllu("a")[:1] * 2, "f:2: expected word 2"),
        (conllu("a b/b/X/9"), "f:2: names word 9"),
        (conllu("1-3/ab a b"), "f:1: names word 3"),
        (conllu("a/a/X/first"), "f:1: the head is 'first'"),
    ],
)
def test_faults_have_their_line(lines, message):
    with pytest.raises(HybridError, match=message):
        parse_conllu(lines, "f")


def test_annotation_is_found_beside_compressed_text(tmp_path):
    (tmp_path / "train.en.conllu.gz").touch()
    assert conllu_beside(tmp_path / "train.en.xz") == tmp_path / "train.en.conllu.gz"
    assert conllu_beside(tmp_path / "train.nl") is None
