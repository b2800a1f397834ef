"""The plugins that offer translations through markup: entities and oov."""

import gzip

import pytest

import hybrid
from hybrid.core.errors import InputError
from hybrid.formats.linked_data import read_labels
from hybrid.formats.text import write_lines

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
TURTLE = """@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix wd: <urn:wd:> .
wd:Q1 rdfs:label "New York"@en, "Nueva York"@es, "New York"@nl ; skos:altLabel "NYC"@en, "NY"@es .
wd:Q2 rdfs:label "Cat (band)"@en-GB, "Los Felinos"@es .
wd:Q3 rdfs:label "red car"@en, "b\\u00f3lido"@es .
wd:Q4 rdfs:label "Lonely"@en .
"""


@pytest.fixture
def train(corpus, tmp_path):
    def run(**plugins):
        keys = {"preset": "moses", "alignment": corpus / "links", "plugins": plugins}
        return hybrid.train(corpus / "train", "en", "es", tmp_path / "model", **keys)

    (tmp_path / "labels.ttl").write_text(TURTLE, "utf-8")
    return run


def test_labels_and_source_aliases_are_paired(tmp_path):
    (tmp_path / "labels.ttl").write_text("\ufeff" + TURTLE.replace("\n", "\r\n"), "utf-8")
    assert sorted(read_labels([tmp_path / "labels.ttl"], "en", "es-ES")) == [
        ("Cat", "Los Felinos"),
        ("NYC", "Nueva York"),
        ("New York", "Nueva York"),
        ("red car", "bólido"),
    ]


def test_the_same_thing_may_be_in_several_files(tmp_path):
    english = f'# a comment\n<urn:en:a> {LABEL} "Spain"@en .\n\n'
    (tmp_path / "en.nt.gz").write_bytes(gzip.compress(english.encode()))
    same = "<urn:es:a> <http://www.w3.org/2002/07/owl#sameAs> <urn:en:a> ."
    write_lines(tmp_path / "es.nt", [f'<urn:es:a> {LABEL} "España"@es .', same])
    assert read_labels([tmp_path / "en.nt.gz", tmp_path / "es.nt"], "en", "es") == [
        ("Spain", "España")
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("x.nt", f'<urn:a> {LABEL} "a"@en .\n<urn:a> broken', "x.nt:2: not a line of N-Triples"),
        ("x.ttl", TURTLE + "wd:Q5 broken", "x.ttl:8: not Turtle"),
        ("x.nt", f'<urn:a> {LABEL} "a" .', "nothing has a label in both"),
        ("x.json", "{}", "suffix names no format"),
    ],
)
def test_bad_labels_are_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        read_labels([tmp_path / name], "en", "es")


@pytest.mark.parametrize("mode", ["offer", "force"])
def test_names_are_translated_but_an_opening_capital_makes_none(train, tmp_path, mode):
    model = train(entities={"labels": str(tmp_path / "labels.ttl"), "mode": mode})
    (tmp_path / "labels.ttl").unlink()
    first, second = hybrid.translate(model, ["The dog sees New York.", "Cat sees the dog."])
    assert first.endswith("Nueva York.") and "Felinos" not in second


def test_only_a_forced_term_must_be_used(train, tmp_path):
    for mode, wanted in ("offer", "coche rojo"), ("force", "bólido"):
        model = train(entities={"labels": str(tmp_path / "labels.ttl"), "mode": mode})
        assert wanted in hybrid.translate(model, ["The dog sees the red car."])[0]


def test_offers_and_forced_terms_cannot_be_mixed(train, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["dog\tcan"])
    with pytest.raises(InputError, match="need different modes of markup"):
        train(
            entities={"labels": str(tmp_path / "labels.ttl")},
            glossary={"terms": str(tmp_path / "terms.tsv")},
        )


def test_unknown_words_get_the_wordnets_translations(train, resources):
    model = train(oov={})
    lines = ["The hound sees the zebra.", "The cat sees the Hound.", ""]
    assert hybrid.translate(model, lines) == ["El perro ve el zebra.", "El gato ve el Hound.", ""]
    (marked,) = hybrid.prepare(model, lines[:1])
    assert marked.startswith('the <oov translation="perro||')


def test_a_glossary_goes_before_the_wordnet(train, resources, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["hound\tsabueso"])
    terms = {"terms": str(tmp_path / "terms.tsv"), "inflect": False}
    for plugins in {"oov": {}, "glossary": terms}, {"glossary": terms, "oov": {}}:
        assert hybrid.translate(train(**plugins), ["The hound sees the kitty."]) == [
            "El sabueso ve el gato."
        ]


def test_a_glossary_and_entities_share_a_line(train, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["red car\tturismo"])
    model = train(
        entities={"labels": str(tmp_path / "labels.ttl"), "mode": "force"},
        glossary={"terms": str(tmp_path / "terms.tsv"), "inflect": False},
    )
    assert hybrid.translate(model, ["The red car sees NYC."]) == ["El turismo ve Nueva York."]
