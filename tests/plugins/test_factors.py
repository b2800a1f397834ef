import json
import shutil

import pytest

import hybrid
from hybrid.core.sentences import Sentences
from hybrid.formats.conllu import parse_conllu
from hybrid.formats.text import read_lines, write_lines
from hybrid.plugins.factors import representatives, rules
from hybrid.plugins.factors.columns import Meaning
from tests.toy_resources import NAMES, conllu


@pytest.fixture
def train(resources, corpus, tmp_path):
    def run(stem=corpus / "train", tokenized=False, settings=(), **factors):
        folder, plugins = tmp_path / "model", {"factors": factors}
        links = corpus / "links"
        settings = {"preset": "moses", "tokenized": tokenized, "alignment": links, **dict(settings)}
        return hybrid.train(stem, "en", "es", folder, plugins=plugins, **settings)

    return run


def test_the_recommended_recipe_backs_off_to_lemmas_and_senses(train, tmp_path):
    model = shutil.move(train(), tmp_path / "moved")
    lines = ["The dogs sees a red kitty.", "", "A zebra & <x|y>"]
    assert hybrid.translate(model, lines) == ["El perro ve un gato rojo.", "", "Un zebra & <x|y>"]
    assert "error" not in [finding.level for finding in hybrid.check(model)]
    rows = read_lines(model / "phrase-table.1-0,1,2,3.gz")
    assert {len(row.partition("|||")[0].split()) for row in rows} == {1}


def test_the_systems_own_settings_come_first(train):
    model = train(settings={"lm_factors": "0,2:3"})
    assert sorted(path.name for path in model.glob("lm.*")) == [
        "lm.0.5-gram.probing",
        "lm.2.3-gram.probing",
    ]


def test_a_word_of_the_target_language_is_not_taken_for_a_sense(train, corpus, tmp_path):
    for code in "en", "es":
        lines = read_lines(corpus / f"train.{code}")
        write_lines(tmp_path / f"c.{code}", [line.replace("coche", "carro") for line in lines])
    assert hybrid.translate(train(tmp_path / "c"), ["A coche", "A automobile"]) == [
        "Un coche",
        "Un carro",
    ]


def test_generation_makes_the_form(train):
    assert hybrid.translate(train(backoff="generation"), ["The dogs sees"]) == ["El perro ve"]


def test_every_column(train, cli, tmp_path):
    columns = [
        "form",
        "lemma",
        "pos",
        "morphology",
        "synset",
        "supersense",
        "representative-lemma",
        "class",
    ]
    model = train(source=columns, target=["form", "supersense"], classes=4)
    write_lines(tmp_path / "text", ["The hounds |"])
    the, hounds, bar = cli("prepare", model, "-i", tmp_path / "text").split()
    assert the.startswith("the|the|DET|DET|the|DET|=the|") and the[-1] in "0123"
    assert hounds == f"hounds|hound|NOUN|NOUN|{NAMES['dog']}|noun.animal|perro|X"
    assert bar.count("|") == 7 and bar.startswith("&#124;|&#124;|")


@pytest.mark.parametrize(
    ("substitute", "first", "unknown"),
    [("synset", NAMES["cheese"], "cheese"), ("representative-lemma", "queso", "queso")],
)
def test_the_papers_recipes(train, substitute, first, unknown):
    model = train(substitute=substitute, wsd="ppr")
    assert hybrid.prepare(model, ["The cheese"]) == [f"the|the|DET {first}|cheese|NOUN"]
    assert (model / "phrase-table.1,2-0,2.gz").exists() and "1 T 1" in read_lines(
        model / "moses.ini"
    )
    assert hybrid.translate(model, ["The red hound sees cheese"]) == [f"El perro rojo ve {unknown}"]


def test_domain_terms_travel_with_the_model(train, tmp_path):
    write_lines(tmp_path / "terms.csv", ["zebra,paso de cebra"])
    model = train(substitute="representative-lemma", terms=str(tmp_path / "terms.csv"))
    (tmp_path / "terms.csv").unlink()
    assert hybrid.translate(model, ["A zebra"]) == ["Un paso de cebra"]


def test_a_stored_model_cannot_name_files_elsewhere(train):
    description = train(wsd="mfs") / "model.json"
    content = json.loads(description.read_text())
    content["plugins"]["factors"]["terms"] = ["../terms.tsv"]
    description.write_text(json.dumps(content))
    with pytest.raises(hybrid.HybridError, match="must lie in its own folder"):
        hybrid.translate(description.parent, ["cat"])


def test_representatives_by_frequency_and_by_centroid():
    lines = ["p a q"] * 9 + ["x b y", "x c y"] * 2 + ["x c y", "u v w"]
    members, text = {"s": ["b", "a", "c", "unseen"]}, Sentences.encode(lines)
    assert representatives.by_frequency(members, text) == {"s": "a"}
    assert representatives.by_centroid(members, text) == {"s": "c"}


def test_alignment_finds_a_representative_that_the_wordnet_lacks(train, corpus, tmp_path):
    for code in "en", "es":
        lines = read_lines(corpus / f"train.{code}")
        write_lines(tmp_path / f"c.{code}", [line.replace("coche", "carro") for line in lines])
    model = train(tmp_path / "c", representative="alignment")
    assert hybrid.prepare(model, ["car cheese"]) == ["car|car|carro cheese|cheese|queso"]


def test_rules_take_the_narrowest_context_that_is_reliable():
    (sentence,) = parse_conllu(conllu("will/will/AUX click/click/VERB on/on/ADP it/it/NOUN"), "")

    def meanings(noun):
        return [Meaning(), Meaning("1-v", "verb"), Meaning(), Meaning(noun, "noun")]

    def examples(noun, translations):
        found = rules.contexts(["verbs", "prepositions"], sentence.words, meanings(noun))
        return [(keys, translations[at]) for at, keys in found]

    learned = rules.learn(
        examples("2-n", ["", "pulsará", "en"]) * 9 + examples("3-n", ["", "pulsará", "sobre"]) * 3
    )
    assert rules.apply(learned, sentence.words, meanings("3-n")) == {1: "pulsará", 2: "sobre"}
    assert rules.apply(learned, sentence.words, meanings("4-n"))[2] == "en"


def test_rules_are_learned_from_links_and_stored(train, tmp_path):
    write_lines(tmp_path / "c.en", ["cat on car"] * 3)
    write_lines(tmp_path / "c.es", ["gato encima de coche"] * 3)
    write_lines(tmp_path / "links", ["0-0 1-1 1-2 2-3"] * 3)
    model = train(tmp_path / "c", settings={"alignment": tmp_path / "links"}, rules="prepositions")
    assert hybrid.prepare(model, ["dog on screen"])[0].split()[1] == "encima_de|on|ADP"


@pytest.mark.parametrize("name", ["wordnet", "words.tsv"])
def test_the_lexicon_adds_inflected_pairs_but_not_to_the_language_model(
    resources, corpus, tmp_path, monkeypatch, name
):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "words.tsv", ["screen\tpantalla"])
    options = {"lexicon": name, "source": ["form"], "target": ["form"]}
    hybrid.write_factors(corpus / "train", "en", "es", "out", factors=options)
    rows = zip(
        *(read_lines(tmp_path / f"out/train.{end}") for end in ("en", "es", "links")), strict=True
    )
    assert {("screen", "pantalla", "0-0"), ("screens", "pantallas", "0-0")} < set(rows)
    assert len(read_lines(tmp_path / "out/lm.0.es")) == 400


def test_the_command_writes_what_moses_trains_on(resources, corpus, cli, tmp_path):
    arguments = "-s", "en", "-t", "es", "-o", tmp_path / "out", "--held-out", tmp_path / "again"
    for code in "en", "es":
        shutil.copy(corpus / f"train.{code}", tmp_path / f"again.{code}")
    printed = cli("factors", corpus / "train", *arguments, "--substitute", "synset")
    assert (
        printed
        == "--translation-factors 0,2-0,2+1,2-0,2 --reordering-factors 0-0 --decoding-steps t0:t1\n"
    )
    assert read_lines(tmp_path / "out/again.en") == read_lines(tmp_path / "out/train.en")
    assert "|" not in read_lines(tmp_path / "out/again.es")[0]


def test_conllu_beside_a_corpus_gives_tokens_and_annotation(no_resources, model, cli, tmp_path):
    write_lines(tmp_path / "c.en", ["don't see", ""] * 3)
    write_lines(tmp_path / "c.es", ["del ver", ""] * 3)
    write_lines(tmp_path / "c.en.conllu", conllu("do/do/AUX n't/not/PART see/see/VERB") * 3)
    write_lines(tmp_path / "c.es.conllu", conllu("1-2/del de/de/ADP el/el/DET ver/ver/VERB") * 3)
    columns = {side: ["form", "lemma", "pos"] for side in ("source", "target")}
    hybrid.write_factors(tmp_path / "c", "en", "es", tmp_path / "out", factors=columns)
    assert read_lines(tmp_path / "out/train.es") == ["del|de+el|ADP+DET ver|ver|VERB"] * 3
    own = hybrid.train(tmp_path / "c", "en", "es", tmp_path / "own", plugins={"factors": columns})
    prepared = cli("prepare", own, "-i", tmp_path / "c.en").split("\n")
    assert prepared[:2] == ["do|do|AUX n&apos;t|not|PART see|see|VERB", ""]
    assert cli("translate", own, "-i", tmp_path / "c.en").startswith("Del ver\n\n")
    # A model that was trained on the engine's tokens keeps to them.
    assert cli("prepare", model, "-i", tmp_path / "c.en").startswith("don &apos;t see\n")


def test_a_language_without_a_wordnet_or_tagger(resources, corpus, tmp_path):
    for old, new in ("en", "en"), ("es", "cs"):
        shutil.copy(corpus / f"train.{old}", tmp_path / f"c.{new}")
    model = hybrid.train(tmp_path / "c", "en", "cs", tmp_path / "m", plugins={"factors": {}})
    assert hybrid.prepare(model, ["dogs"]) == ["dogs|dog"]


def test_a_glossary_on_a_factored_model(train, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["dog\tchucho"])
    assert hybrid.translate(train(), ["The dog"], glossary=tmp_path / "terms.tsv") == ["El chucho"]


@pytest.mark.parametrize(
    ("factors", "settings", "message"),
    [
        ({"source": ["lemma"]}, {}, 'must start with "form"'),
        ({"target": ["form"], "backoff": "generation"}, {}, 'needs the column "lemma"'),
        ({}, {"lm_factors": "0,4"}, "use target factor 4"),
        ({}, {"decoding_graph_backoff": "0 1"}, "a number for each of the 1 paths"),
        ({"terms": "absent.tsv"}, {}, "no such file"),
    ],
)
def test_mistakes_come_before_any_work(train, tmp_path, factors, settings, message):
    with pytest.raises(hybrid.HybridError, match=message):
        train(settings=settings, **factors)
    assert not (tmp_path / "model").exists()
