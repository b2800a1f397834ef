import json

import pytest
import wn

import hybrid
from hybrid.formats.conllu import read_conllu
from hybrid.formats.text import read_lines, write_lines
from tests.toy_resources import NAMES, POINTER, RODENT, conllu, write_raganato


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, resources):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write_tagged(path, *sentences):
    """A word has the synset that is named like its lemma, if there is one."""
    rows = [line.split("\t") for line in conllu(*sentences)]
    senses = {lemma: f"Sense={name}" for lemma, name in NAMES.items()}
    write_lines(path, ("\t".join([*r[:9], senses.get(r[2], "_")]) if r[0] else "" for r in rows))


def test_an_exported_treebank_has_senses_and_links(folder, corpus, model, cli):
    write_lines(folder / "text.en", ["The cat sees a red car.", "Left out", "The dog eats cheese."])
    write_lines(folder / "text.es", ["El gato ve un coche rojo.", "", "El perro come queso."])
    cli("treebank", "export", "text", "-s", "en", "-t", "es", "--model", model, "-o", "bank")
    english, spanish = (read_conllu(folder / f"bank/{code}.conllu") for code in ("en", "es"))
    links = read_lines(folder / "bank/links")
    assert len(english) == len(spanish) == len(links) == 2
    assert {"1-1", "4-5", "5-4"} <= set(links[0].split())
    senses = [[word.sense for word in side[0].words if word.sense] for side in (english, spanish)]
    assert senses == [[NAMES[n] for n in each.split()] for each in ("cat red car", "cat car red")]


def test_a_frame_generalises_its_fillers_and_undoes_the_passive(folder, cli):
    write_tagged(
        folder / "bank",
        "cats/cat/NOUN/2/nsubj eat/eat/VERB/0/root cheese/cheese/NOUN/2/obj",
        "cheese/cheese/NOUN/2/nsubj:pass eaten/eat/VERB/0/root dogs/dog/NOUN/2/obl:agent",
        "dogs/dog/NOUN/2/nsubj click/click/VERB/0/root",
    )
    (frame,) = json.loads(cli("treebank", "frames", "bank", "--format", "json"))
    assert (frame["lemma"], frame["sense"], frame["frequency"]) == ("eat", NAMES["eat"], 2)
    classes = [(each["relation"], each["sense_class"]) for each in frame["arguments"]]
    assert classes == [("nsubj", "animal"), ("obj", "cheese")]
    assert "nsubj(animal) obj(cheese)" in cli("treebank", "frames", "bank")


def test_a_treebanks_relations_change_a_sense(folder, cli, refusal):
    write_tagged(folder / "bank", "rodent/pointer/NOUN/2/obj quickly/quickly/ADV/0/root")
    cli("treebank", "relations", "bank", "-o", "more")
    assert read_lines(folder / "more") == [
        f"u:{NAMES['quickly']} v:{NAMES['pointer']} t:obj w:1 s:treebank"
    ]
    text = write_raganato(folder / "text.xml", "quickly mouse")
    text.write_text(text.read_text().replace('"quickly" pos="NOUN"', '"quickly" pos="ADV"'))
    assert hybrid.wsd(text, method="ppr-w2w") == {"d0": RODENT}
    assert cli("wsd", text, "--method", "ppr-w2w", "--relations", "more") == f"d0 {POINTER}\n"
    write_lines(folder / "more", ["u:1-n v:2-n"])
    assert "more:1: the wordnet has no" in refusal(
        "wsd", text, "--method", "ppr", "--relations", "more"
    )


def test_proposed_entries_are_new_and_load_in_wn(folder, cli, monkeypatch):
    write_tagged(folder / "en", *["cars/car/NOUN dog/dog/NOUN big/big/ADJ screen/screen/NOUN"] * 2)
    spanish = "autos/auto/NOUN perro/perro/NOUN pantallón/pantallón/NOUN"
    write_lines(folder / "es", conllu(spanish, f"{spanish} ././PUNCT"))
    write_lines(folder / "links", ["0-0 1-1 2-2 3-2"] * 2)
    cli("treebank", "entries", "en", "es", "-t", "es", "--alignment", "links", "-o", "new.xml")
    monkeypatch.setattr(wn.config, "data_directory", folder / "wn")
    wn.add("new.xml", progress_handler=None)
    assert [(word.lemma(), word.senses()[0].counts()) for word in wn.words()] == [("auto", [2])]
    words = hybrid.load_wordnet(["es"], wordnets={"es": "new.xml"}).vocabulary("es")
    assert words.sense_name(words.senses("auto")[0]) == NAMES["car"]


def test_a_treebank_needs_known_senses(folder, refusal):
    write_lines(folder / "bank", lines := conllu("a/a/VERB/0/root"))
    assert "no word has Sense=" in refusal("treebank", "frames", "bank")
    write_lines(folder / "bank", [lines[0][:-1] + "Sense=x"])
    assert "sentence 1: the wordnet has no sense 'x'" in refusal("treebank", "frames", "bank")


def test_entities_are_linked_and_own_senses_kept(folder):
    for code, name in ("en", "Paint"), ("es", "Pintura"):
        write_lines(folder / f"text.{code}", [f"{name} mouse"])
        first, second, _ = conllu(f"{name}/{name}/PROPN/2/nsubj mouse/mouse/NOUN/0/root")
        rows = (
            first[:-1] + "NER=B-ORG",
            second[:-1] + f"Sense={POINTER if code == 'en' else RODENT}",
        )
        write_lines(folder / f"text.{code}.conllu", rows)
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    things = [f'<urn:a,b> {label} "Paint"@en .', f'<urn:c> {label} "Paint (tool)"@en .']
    write_lines(folder / "labels.nt", things)
    hybrid.export_treebank("text", "en", "es", "bank", labels=["labels.nt"])
    misc = [
        [row.split("\t")[9] for row in read_lines(folder / f"bank/{code}.conllu")[2:4]]
        for code in ("en", "es")
    ]
    assert misc == [
        ["Link=urn:a%2Cb,urn:c|NER=B-ORG", f"Sense={POINTER}"],
        ["NER=B-ORG", f"Sense={RODENT}"],
    ]
