import pytest

import hybrid
from hybrid.formats.conllu import Word
from hybrid.formats.text import read_lines, write_lines
from hybrid.linguistics.puns.splitting import split_point
from hybrid.linguistics.vectors import load_vectors
from tests.toy_resources import POINTER, RODENT

JOKE = "the cat eats cheese . click the *mouse on the screen"


def write_jokes(path, *jokes):
    lines = ['<!DOCTYPE corpus SYSTEM "puns.dtd"><corpus>']
    for number, joke in enumerate(jokes):
        words = (
            f'<word id="t{number}_{at}" senses="{1 + ("*" in word)}">{word.strip("*")}</word>'
            for at, word in enumerate(joke.split())
        )
        lines += [f'<text id="t{number}">', *words, "</text>"]
    write_lines(path, [*lines, "</corpus>"])
    return path


@pytest.mark.parametrize(
    "choice", ["cues", "mfs", "random", "none", "half", "punctuation", "optimal"]
)
def test_each_method_gives_two_senses(tmp_path, resources, cli, choice):
    file = write_jokes(tmp_path / "jokes.xml", JOKE, "a *zebra", "isn ' t it *cheese")
    option = "--method" if choice in ("cues", "mfs", "random") else "--split"
    first, second = (
        row.split("\t") for row in cli("puns", "interpret", file, option, choice).splitlines()
    )
    assert (first[0], set(first[1:])) == ("t0_7", {RODENT, POINTER})
    assert second == ["t2_4", *["cheese%1:13:00::"] * 2]


def test_each_part_of_the_context_has_its_sense(tmp_path, resources):
    file = write_jokes(tmp_path / "a.xml", JOKE, "click the screen . the cat eats *mouse cheese")
    found = hybrid.interpret_puns(file, split="punctuation")
    assert list(found.values()) == [(RODENT, POINTER), (POINTER, RODENT)]
    words = [Word(form, upos="NOUN") for form in ["cat", "dog", "cheese", "click", "screen"]]
    assert split_point(words, "optimal", load_vectors("en")) == 3


@pytest.mark.parametrize(("method", "place"), [("lesk++", 7), ("mfs", 7), ("last-word", 10)])
def test_location_takes_the_word_with_distant_senses(tmp_path, resources, cli, method, place):
    file = write_jokes(tmp_path / "jokes.xml", JOKE, "! ?")
    assert cli("puns", "locate", file, "--method", method) == f"t0\tt0_{place}\nt1\tt1_1\n"


def test_unmarked_puns_are_located_first(tmp_path, resources):
    file = write_jokes(tmp_path / "jokes.xml", "the cat eats the mouse .", "! ?")
    assert list(hybrid.interpret_puns(file)) == ["t0_4"]


def test_senses_are_right_in_either_order(tmp_path):
    write_lines(tmp_path / "gold", ["a\tx;y\tz", "b\tx;y\tz", "c\tx\tz", "d\tx\tz"])
    scores = hybrid.score_puns({"a": ("z", "y"), "b": ("x", "y")}, tmp_path / "gold")
    assert (scores["coverage"], scores["precision"], scores["recall"]) == (50, 50, 25)


def test_bad_files_and_options_are_refused(tmp_path, refusal):
    file = write_jokes(tmp_path / "jokes.xml", JOKE)
    assert "belongs to" in refusal("puns", "locate", file, "--method", "mfs", "--split", "half")
    write_lines(file, [line.replace("t0_1", "t0_0") for line in read_lines(file)])
    assert "'t0_0' is used twice" in refusal("puns", "locate", file)
    assert "has no <text>" in refusal("puns", "locate", write_jokes(file))


def test_the_default_beats_the_last_word_on_texts_it_was_not_tuned_on(data, real_resources):
    stem = data / "puns-semeval2017/subtask2-homographic-test"
    answers = dict([*hybrid.locate_puns(f"{stem}.xml.gz").items()][800:])
    assert hybrid.score_puns(answers, f"{stem}.gold")["precision"] >= 66
