"""Ordinary text with tags, placeholders, addresses and several sentences."""

import random
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

import hybrid
from hybrid.formats.markup import rewritten
from hybrid.formats.placeholders import TAG
from hybrid.formats.sentence_breaks import LONGEST_PIECE, cuts_of
from hybrid.formats.text import read_lines, write_lines


@pytest.fixture(scope="module")
def translator(model):
    return hybrid.load(model)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("The <b>red</b> cat sees the dog.", "El gato <b>rojo</b> ve el perro."),
        (
            '<a href="x y">The <i>old</i> cat</a> sees the dog.',
            '<a href="x y">El gato <i>viejo</i></a> ve el perro.',
        ),
        (
            "<p>The cat sees the <b>red</b> <i>dog</i>.</p>",
            "<p>El gato ve el <i>perro</i> <b>rojo</b>.</p>",
        ),
        ("The cat<br/>sees <b></b>the dog.", "El gato<br/>ve<b></b> el perro."),
        ("The cat sees %(cat)s.", "El gato ve %(cat)s."),
        ("{0} sees the {cat} &amp; %1$s%%.", "{0} ve el {cat} &amp; %1$s%%."),
        ('The cat sees "%s" (%d/%d).', 'El gato ve "%s" (%d/%d).'),
        (
            "The cat sees http://cat.org/red?dog=a&car=2.",
            "El gato ve http://cat.org/red?dog=a&car=2.",
        ),
        (r"The cat sees C:\red\dog and /usr/cat.", r"El gato ve C:\red\dog and /usr/cat."),
        ("The cat sees 1,234.50 and 10:30.", "El gato ve 1,234.50 and 10:30."),
        (
            "The cat sees the dog. The dog sees the car!",
            "El gato ve el perro. ¡El perro ve el coche!",
        ),
        ("<b></b>", "<b></b>"),
    ],
)
def test_markup_comes_back_around_the_right_words(translator, line, wanted):
    assert translator.translate([line]) == [wanted]


@pytest.mark.parametrize(
    "text", ["if n < 3 and m > 2", "x|y", "see [] here", "R&D <draft>", "||| <s> <unk>"]
)
def test_special_characters_are_ordinary_text(translator, model, cli, text):
    assert translator.translate([text]) == [text]
    assert hybrid.explain(model, text).best.text == text


@pytest.mark.parametrize("seed", range(10))
def test_any_tags_come_back_complete_and_well_nested(translator, seed):
    rng = random.Random(seed)
    words = "the red old cat dog sees . , zebra %s {0} %d <br/> &lt; ? The".split()

    def text(depth):
        parts = [
            f"<{(name := rng.choice('abc'))}>{text(depth + 1)}</{name}>"
            if rng.random() < 0.3 and depth < 3
            else rng.choice(words)
            for _ in range(rng.randrange(6))
        ]
        return " ".join(parts)

    lines = [text(0) for _ in range(40)]
    for line, output in zip(lines, translator.translate(lines), strict=True):
        ElementTree.fromstring(f"<x>{output}</x>")
        assert Counter(TAG.findall(output)) == Counter(TAG.findall(line))
        assert re.findall("%[sd]", output) == re.findall("%[sd]", line)
        assert output.count("{0}") == line.count("{0}") and "XQ" not in output


def test_salesforces_tags_come_back(translator, data):
    for pair in "en-nl", "en-de":
        lines = read_lines(data / f"it-salesforce-dev/{pair}/dev.en")
        for line, output in zip(lines, translator.translate(lines), strict=True):
            ElementTree.fromstring(f"<x>{output}</x>")
            assert Counter(TAG.findall(output)) == Counter(TAG.findall(line))


def test_a_glossary_leaves_an_address_alone(model, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["cat\tminino"])
    output = hybrid.translate(
        model, ["The <b>cat</b> sees www.a.org/cat."], glossary=tmp_path / "terms.tsv"
    )
    assert output == ["El <b>minino</b> ve www.a.org/cat."]


def test_a_long_line_is_decoded_in_short_pieces(translator):
    sentence = "The red cat sees the old dog."
    (alone,) = translator.translate([sentence])
    assert translator.translate([" ".join([sentence] * 1500)]) == [" ".join([alone] * 1500)]
    cuts = [0, *cuts_of(["a"] * 10_000), 10_000]
    assert max(map(int.__sub__, cuts[1:], cuts[:-1], strict=True)) == LONGEST_PIECE


def test_a_cut_waits_for_the_end_of_a_tag():
    line = 'a <t translation="x"> b c </t> d <u translation="y"> e </u> f'
    assert rewritten(line, {0: "", 4: "E"}, [2, 5]) == (
        ['<t translation="x"> b c </t>', "d E", "f"],
        [[1, 2], [3, 4], [5]],
    )


def test_moses_links_place_tags_too(model, moses):
    line = "The <b>red</b> cat sees %s. The dog sees the <i>car</i>."
    wanted = "El gato <b>rojo</b> ve %s. El perro ve el <i>coche</i>."
    assert hybrid.translate(model, [line], moses=moses) == [wanted]
