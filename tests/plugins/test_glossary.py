import shutil

import pytest

import hybrid
from hybrid.formats.glossary import read_glossary
from hybrid.formats.text import write_lines
from hybrid.linguistics.inflection import Inflector
from hybrid.plugins.glossary.matching import Matcher

TERMS = [("hard disk", "disco duro"), ("a, b", "ñ")]
TBX = """<?xml version="1.0" encoding="ISO-8859-1"?>
<martif type="TBX"><text><body>
<termEntry><langSet xml:lang="es-ES"><tig><term>disco duro</term></tig>
  <tig><term>winchester</term>
  <termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>
  </tig></langSet><langSet xml:lang="en"><ntig><termGrp><term>hard
  disk</term></termGrp></ntig></langSet></termEntry>
<termEntry><langSet xml:lang="en"><tig><term>a, b</term></tig></langSet>
  <langSet xml:lang="fr"><tig><term>non</term></tig></langSet>
  <langSet xml:lang="es"><tig><term>ñ</term></tig></langSet></termEntry>
</body></text></martif>"""
TBX_3 = TBX.replace('martif type="TBX"', 'martif xmlns="urn:iso:std:iso:30042:ed-2"')
for old, new in (
    ("termEntry", "conceptEntry"),
    ("langSet", "langSec"),
    ("<tig", "<termSec"),
    ("/tig", "/termSec"),
):
    TBX_3 = TBX_3.replace(old, new)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.tsv", "hard  disk\tdisco duro\ta note\n\na, b\tñ".encode()),
        ("terms.txt", "\ufeffes\ten\r\ndisco duro\thard disk\r\nñ\ta, b\r\n".encode()),
        ("terms.csv", 'Source,Target\nhard disk, disco duro\n"a, b",ñ\n'.encode()),
        ("terms.csv", "hard disk;disco duro\na, b;ñ\n;\n".encode()),
        ("terms.csv", 'fr,en,es\nx,hard disk,disco duro\ny,gap,\n,"a, b",ñ\n'.encode()),
        ("terms.tbx", TBX.encode("latin-1")),
        ("terms.tbx", TBX_3.encode("latin-1")),
    ],
)
def test_formats(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_glossary(tmp_path / name, "en", "es", "utf-8") == TERMS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("terms.tsv", "cat\tgato\ndog perro", "terms.tsv:2: expected a term and its translation"),
        ("terms.csv", 'cat,"gato\n', "terms.csv:1: "),
        ("terms.tbx", "<martif>", "not well-formed XML"),
        ("terms.tbx", "<martif/>", "holds no en term with a es translation"),
    ],
)
def test_a_broken_glossary_is_named(model, tmp_path, refusal, name, content, message):
    (tmp_path / name).write_text(content)
    (tmp_path / "in").write_text("A cat.\n")
    assert message in refusal(
        "translate", model, "-i", tmp_path / "in", "--glossary", tmp_path / name
    )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("a hard disk", ["disco duro"]),
        ("a Hard Disk", ["Disco duro"]),
        ("a HARD DISK", ["DISCO DURO"]),
        ("Hard disk , disk", ["disco duro", "disco"]),
        ("Word or word", ["Word"]),
        ("hard", []),
    ],
)
def test_case_and_longest_match(typed, offered):
    pairs = {"hard disk": "disco duro", "disk": "disco", "Word": "Word"}
    entries = {tuple(term.split()): {tuple(text.split()): 1.0} for term, text in pairs.items()}
    marked = Matcher(entries).mark_up(typed.lower(), typed)
    assert [part.partition('"')[0] for part in marked.split('translation="')[1:]] == offered


def test_endings_are_learned_from_word_translations():
    evidence = [("books", "boeken", 15.0), ("dogs", "honden", 15.0), ("worked", "werkte", 30.0)]
    term = ("file",), ("bestand",)
    found = Inflector(["en", "nl"], evidence).variants(*term)
    assert [(f, e) for f, e, _ in found if f == ("files",)] == [(("files",), ("bestanden",))]
    assert ("filing",) not in [source for source, _, _ in found]


def test_terms_are_forced_on_any_model(model, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["cat\tfelino", "hard disk\tdisco duro", "R&D\tI+D"])
    translator = hybrid.load(model, glossary=tmp_path / "terms.tsv")
    lines = ["The cat sees a hard disk.", "The dog wants cats.", "hard disks", "R&D sees the dog."]
    assert translator.translate(lines) == [
        "El felino ve un disco duro.",
        "El perro quiere felinos.",
        "Discos duros",
        "I+D ve el perro.",
    ]


@pytest.mark.parametrize("mode", ["force", "table"])
def test_a_trained_model_carries_its_glossary(corpus, tmp_path, mode):
    write_lines(tmp_path / "terms.csv", ["zebra,cebra"])
    plugins = {"glossary": {"terms": str(tmp_path / "terms.csv"), "mode": mode}}
    given = {"dev": corpus / "dev", "alignment": corpus / "links", "plugins": plugins}
    hybrid.train(corpus / "train", "en", "es", tmp_path / "model", **given)
    (tmp_path / "terms.csv").unlink()
    moved = shutil.move(tmp_path / "model", tmp_path / "moved")
    first, second = hybrid.translate(moved, ["The dog sees the zebra.", "The dog sees zebras."])
    assert "cebra" in first and "cebras" in second
    assert not [each for each in hybrid.check(moved) if each.level != "note"]
