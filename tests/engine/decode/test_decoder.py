"""Decoding a model small enough to score by hand, and refusing broken ones."""

import math
import subprocess
import sys

import pytest

import hybrid
from hybrid.formats.text import read_lines

INI = """[mapping]
0 T 0
[distortion-limit]
0
[feature]
UnknownWordPenalty
WordPenalty
PhraseDictionaryMemory name=TM num-features=2 path=table table-limit=1
[weight]
WordPenalty0= 0
TM= 1 0
"""
TABLE = """la ||| the ||| 1 1 ||| 0-0
casa ||| house ||| 0.5 0.1 ||| 0-0
casa ||| home ||| 0.25 0.9 ||| 0-0
casa roja ||| red house ||| 0.5 1 ||| 1-0 0-1
"""


@pytest.fixture
def ini(tmp_path):
    (tmp_path / "table").write_text(TABLE)
    (tmp_path / "in").write_text("la casa roja\n\ncasa 7 azul")
    (tmp_path / "moses.ini").write_text(INI)
    return tmp_path / "moses.ini"


def test_output_has_mosess_form(ini, cli):
    files = "-f", ini, "-i", ini.with_name("in")
    assert cli("decode", *files) == "the red house \n\nhouse 7 azul \n"
    first = cli("decode", *files, "-t", "-print-alignment-info").splitlines()[0]
    assert first == "the |0-0| red house |1-2| ||| 0-0 1-2 2-1 "
    assert cli("decode", *files, "-drop-unknown").splitlines()[2] == "house 7 "
    assert cli("decode", *files, "-mark-unknown").splitlines()[2] == "house UNK7 UNKazul "
    fields = "-include-segmentation-in-n-best", "-print-alignment-info-in-n-best"
    assert cli("decode", *files, "-n-best-list", "-", 1, *fields).splitlines()[0] == (
        "0 ||| the red house  ||| WordPenalty0= -3 TM= -0.693147 0 ||| -0.693147 "
        "||| 0=0 1-2=1-2 ||| 0-0 1-2 2-1 "
    )
    cli("decode", *files, "-alignment-output-file", ini.with_name("links"))
    assert read_lines(ini.with_name("links")) == ["0-0 1-2 2-1 ", "", "0-0 1-1 2-2 "]


def test_weights_can_be_shown_and_overwritten(ini, cli):
    assert cli(
        "decode", "-f", ini, "-show-weights", "-weight-overwrite", "TM= x 2"
    ).splitlines() == [
        "UnknownWordPenalty0 UNTUNEABLE",
        "WordPenalty0= 0.000000",
        "TM= 1.000000 2.000000",
    ]


def test_the_table_limit_follows_the_weights(ini):
    decoder = hybrid.Decoder.load(ini)
    for weights, expected in ([1, 0], "house"), ([0, 1], "home"), ([1, 0], "house"):
        (found,) = decoder.n_best(["casa"], 5, weights={"TM": weights})
        assert [each.text for each in found] == [expected]


def test_an_edited_table_is_noticed(ini):
    assert hybrid.decode(ini, ["la"])[0].text == "the"
    ini.with_name("table").write_text(TABLE.replace("the", "thy"))
    assert hybrid.decode(ini, ["la"])[0].text == "thy"


@pytest.mark.parametrize(
    ("mode", "text", "score"),
    [
        ("exclusive", "the hut roja", math.log(0.01) / 2 - 100),
        ("inclusive", "the red house", math.log(0.5)),
        ("constraint", "the hut roja", math.log(0.01) / 2 - 100),
        ("ignore", "the red house", math.log(0.5)),
    ],
)
def test_xml_modes(ini, mode, text, score):
    (best,) = hybrid.decode(
        ini, ['la <x translation="hut" prob="0.01">casa</x> roja'], xml_input=mode
    )
    assert (best.text, best.score) == (text, pytest.approx(score))


def test_a_pipe_gets_each_answer_before_the_next_line(ini):
    command = [sys.executable, "-m", "hybrid", "decode", "-f", ini]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        for line, expected in (b"la\n", b"the \n"), (b"casa\n", b"house \n"):
            process.stdin.write(line)
            assert process.stdout.readline() == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TM= 1 0", "TM= 1 0 0", "moses.ini:11: TM has 2 score(s) but 3 weight(s)"),
        (
            "TM= 1 0",
            "TM0= 1 0",
            "moses.ini:11: TM0 has weights but is no feature; did you mean 'TM'",
        ),
        ("TM= 1 0", "TM= 1 nan", "moses.ini:11: 'nan'"),
        (
            "\nWordPenalty\n",
            "\nNeuralLM\n",
            "moses.ini:7: the feature NeuralLM is not",
        ),
        ("table-limit", "tabel-limit", "'tabel-limit'; did you mean 'table-limit'"),
        ("path=table", "path=gone", "gone, which is missing"),
        ("[distortion-limit]", "[distorsion-limit]", "moses.ini:3: the setting 'distorsion-limit'"),
        ("[distortion-limit]\n0", "[search-algorithm]\n6", "search-algorithm 6 is not supported"),
        ("0 T 0", "0 T 1", "moses.ini:2: the mapping uses table 1 but [feature] has 1"),
        ("name=TM", "name=TM input-factor=1", "TM reads factor 1"),
        ("[mapping]", "[input-factors]\n0\n1\n[mapping]", "in:1: 'la' has 1 factor(s) but 2"),
    ],
)
def test_a_broken_ini_is_one_line_and_no_output(ini, refusal, old, new, message):
    ini.write_text(INI.replace(old, new))
    n_best = ini.with_name("nbest")
    assert message in refusal(
        "decode", "-f", ini, "-i", ini.with_name("in"), "-n-best-list", n_best, 2
    )
    assert sorted(file.name for file in ini.parent.iterdir()) == ["in", "moses.ini", "table"]
