import random

import pytest

import hybrid
from hybrid.formats.conllu import Word
from hybrid.formats.entities import Entity, entities_of, with_entities
from hybrid.formats.labelled import Labelled, read_labelled
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.projection.spans import Pair, carry_entities
from tests.toy_resources import NAMES, conllu


def tagged(*sentences):
    return [line for each in sentences for line in [*each.replace("/", "\t").split(" "), ""]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def spans(source, entity, target, links=""):
    pairs = [tuple(map(int, link.split("-"))) for link in links.split()]
    pair = Pair([Entity(*entity, "X")], source.split(), words := target.split(), pairs)
    return [" ".join(words[start:stop]) for start, stop, _ in carry_entities([pair])[0]]


@pytest.mark.parametrize(
    ("source", "entity", "target", "links", "wanted"),
    [
        ("in New York .", (1, 3), "en Nueva York .", "0-0 1-1 2-2 2-3", ["Nueva York"]),
        ("we saw Obama", (2, 3), "видяхме Обама днес", "1-0 2-2", ["Обама"]),
        ("from Germany", (1, 2), "aus Deutschland", "0-0 1-1", ["Deutschland"]),
        ("he left Paris", (2, 3), "er ging weg", "0-0 1-1", []),
    ],
)
def test_an_entity_follows_its_links_and_its_spelling(source, entity, target, links, wanted):
    assert spans(source, entity, target, links) == wanted


@pytest.mark.parametrize("tags", ["I-A I-A B-A O", "B-A E-A S-A O", "B-A L-A U-A O"])
def test_every_tagging_scheme_is_read(folder, tags):
    rows = [f"{word} NN I-NP {tag}" for word, tag in zip("a#cd", tags.split(), strict=True)]
    write_lines(folder / "text", ["-DOCSTART- -X- -X- O", "", *rows])
    (tree,) = read_labelled(folder / "text").sentences
    assert entities_of(tree.words) == [(0, 2, "A"), (2, 3, "A")]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("layout", ["conll", "iob2", "conllu"])
def test_what_is_written_is_read_back(folder, seed, layout):
    generator, trees = random.Random(seed), []
    for number in range(1, 4):
        forms = generator.choices(["#", "O", "1", "=", "a", "B-X", "New York", "*"], k=6)
        words = with_entities(list(map(Word, forms)), [Entity(seed % 3, 4, "PER")])
        trees.append(Tree(str(number), number, words, comments={"mood": "a = b"}))
    found = read_labelled(Labelled(trees).write(folder / "text", layout))
    assert found.layout == layout
    assert [(t.words, t.comments["mood"]) for t in found.sentences] == [
        (t.words, "a = b") for t in trees
    ]


def test_every_kind_of_label_crosses_a_parallel_text(folder, cli):
    english = conllu("Ann/Ann/PROPN/2/nsubj sees/see/VERB/0/root cats/cat/NOUN/2/obj")
    ends = ["NER=B-PER\t_\tARG0", "_\tsee.01\tV", "Sense=1-n\t_\tARG1"]
    rows = [row[:-1] + end for row, end in zip(english, ends, strict=False)]
    write_lines(folder / "en", ["# text = Ann sees cats", "# mood = glad", *rows])
    spanish = conllu(
        "A/a/ADP/2/case gatos/gato/NOUN/3/obj ve/ver/VERB/0/root Ana/Ana/PROPN/3/nsubj"
    )
    spanish[0] = spanish[0][:-1] + "SpaceAfter=No|NER=B-OLD"
    write_lines(folder / "es", ["# sent_id = mine", *spanish])
    write_lines(folder / "links", ["0-3 1-2 2-0 2-1"])
    cli("project", "parallel", "en", "es", "--alignment", "links", "-o", "out")
    comments, rows = read_lines(folder / "out")[:2], read_lines(folder / "out")[2:-1]
    assert comments == ["# sent_id = mine", "# mood = glad"]
    assert [row.split("\t", 9)[9] for row in rows] == [
        "SpaceAfter=No\t_\t_",
        "Sense=1-n\t_\tARG1",
        "_\tsee.01\tV",
        "NER=B-PER\t_\tARG0",
    ]
    assert {each.f1 for each in hybrid.score_labels("out", "out").values()} == {100}


def test_raw_text_may_have_empty_and_numbered_lines(folder):
    write_lines(folder / "en", tagged("Zork/B-PER"))
    write_lines(folder / "es", ["", "1 " + "y " * 10 + "Zork", " "])
    (tree,) = hybrid.project_parallel("en", "es", target="es").sentences
    assert entities_of(tree.words) == [(11, 12, "PER")]


def test_a_translated_corpus_keeps_its_labels(folder, model, cli):
    lines = tagged("The/O red/O cat/O sees/O Zork/B-PER Blix/I-PER ./O")
    write_lines(folder / "en", ["# mood = glad", *lines])
    printed = cli("project", "translate", "en", "--model", model, "--entities", "PER=NAME")
    assert printed.splitlines() == [
        "# mood = glad",
        *tagged("El/O gato/O rojo/O ve/O Zork/B-NAME Blix/I-NAME ./O"),
    ]


def test_a_taggers_labels_come_back(folder, model, cli):
    write_lines(folder / "text", ["The cat sees Zork.", "", "The dog sees a car."])
    tagger = 'awk \'{for (i = 1; i <= NF; i++) print $i, $i ~ /^Z/ ? "B-PER" : "O"; print ""}\''
    printed = cli(
        "project", "tag", "text", "--model", model, "--tagger", tagger, "--format", "conll"
    )
    assert printed.splitlines() == tagged(
        "The/O cat/O sees/O Zork/B-PER ./O", "The/O dog/O sees/O a/O car/O ./O"
    )


def test_old_labels_never_pass_for_new_ones(folder, model):
    write_lines(folder / "gold", tagged("The/O cat/O sees/O Zork/B-PER"))
    found = hybrid.project_tagged("gold", model, tagger=lambda _: ["nothing O"]).write("found")
    assert hybrid.score_labels("gold", found)["entities"] == (0, 0, 0)


def test_built_in_senses_come_back(folder, model, resources):
    write_lines(folder / "text", ["The cat sees a red car."])
    (tree,) = hybrid.project_tagged("text", model, labels=["senses"]).sentences
    senses = {word.form: word.sense for word in tree.words if word.sense}
    assert senses == {"cat": NAMES["cat"], "red": NAMES["red"], "car": NAMES["car"]}


@pytest.mark.parametrize(
    ("labelled", "text", "options", "cause"),
    [
        (["a\tB-X", "b\tO", "c\t0"], ["a"], ["-t", "es"], "en:3: expected a word"),
        (["a\tO"], ["a"], ["-t", "es"], "has no entities"),
        (["a plain sentence"], ["a"], ["-t", "es"], "has no labelled words"),
        (["a\tB-X"], ["a", "b"], ["-t", "es"], "1 sentences but es has 2"),
        (["a\tB-X"], ["a"], [], "give -t"),
        (["a\tB-X"], ["a"], ["-t", "es", "--entities", "Y"], "use one of: X"),
        (["a\tB-X"], ["a " * 2000], ["-t", "es"], "over 1023 words"),
        (["a\tB-X"], ["a"], ["-t", "es", "-o", "en"], "is also an input"),
    ],
)
def test_bad_input_is_refused(folder, refusal, labelled, text, options, cause):
    write_lines(folder / "en", labelled)
    write_lines(folder / "es", text)
    assert cause in refusal("project", "parallel", "en", "es", *options)


def test_gold_entities_cross_pud(data):
    english, german = (data / f"ner-uner-pud/{code}_pud-ud-test.iob2.gz" for code in ("en", "de"))
    scores = hybrid.score_labels(german, hybrid.project_parallel(english, german).write("found"))
    assert 73 < scores["entities"].f1 < 84  # more would mean that the gold tags had stayed
