"""A damaged file gives a result or one of our errors. FUZZ_ROUNDS asks for more than CI runs."""

import os
import random
import shutil

import pytest

import hybrid
from hybrid.formats.conllu import read_conllu
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.glossary import read_glossary
from hybrid.formats.linked_data import read_labels
from hybrid.formats.pharaoh import read_links
from hybrid.formats.text import read_lines, write_lines
from tests.formats.test_localisation import FILES, TEMPLATE, XLIFF
from tests.plugins.test_offers import TURTLE
from tests.toy import write_experiment
from tests.toy_trees import random_tree

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
PIECES = [
    b"",
    b"\n",
    b" ",
    b"\t",
    b"\0",
    b"-1",
    b"nan",
    b"9" * 12,
    b"|||",
    b"|",
    b"<",
    b"[",
    b"=",
    b"\xff" * 4,
    b'"',
]


def damaged(content, rng):
    at = rng.randrange(min(len(content), rng.choice([200, len(content)])))
    match rng.randrange(5):
        case 0:
            return content[:at]
        case 1:
            return content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :]
        case 2:
            size = min(rng.randrange(1, 64), len(content) - at)
            return content[:at] + rng.randbytes(size) + content[at + size :]
        case 3:
            lines = content.split(b"\n")
            lines[rng.randrange(len(lines))] = rng.choice(lines)
            return b"\n".join(lines)
    return content[:at] + rng.choice(PIECES) + content[at + rng.randrange(4) :]


def fuzz(path, use):
    content, refusals = path.read_bytes(), 0
    use()
    for seed in range(ROUNDS):
        path.write_bytes(damaged(content, random.Random(seed)))
        try:
            use()
        except hybrid.HybridError:
            refusals += 1
    path.write_bytes(content)
    return refusals


def as_text(model, name):
    """Unpack a table, whose compression would catch all damage."""
    write_lines(model / name.removesuffix(".gz"), read_lines(model / name))
    ini = (model / "moses.ini").read_text("utf-8")
    (model / "moses.ini").write_text(ini.replace(name, name.removesuffix(".gz")), "utf-8")


@pytest.mark.parametrize(
    "pattern", ["moses.ini", "model.json", "*.en", "phrase-table", "reordering-*-fe", "*.probing"]
)
def test_each_file_of_a_model(model, tmp_path, pattern):
    model = shutil.copytree(model, tmp_path / "model")
    for table in model.glob("*-table*.gz"):
        as_text(model, table.name)
    (file,) = model.glob(pattern)
    assert fuzz(
        file, lambda: hybrid.translate(model, ["The old red cat sees the new zebra."], threads=1)
    )


def test_an_arpa_file(corpus, tmp_path):
    hybrid.train_lm(corpus / "dev.es", order=3, arpa=tmp_path / "lm")
    lines = read_lines(corpus / "test.es")
    assert fuzz(tmp_path / "lm", lambda: hybrid.LanguageModel.load(tmp_path / "lm").score(lines))


def test_a_rule_table_as_text_and_on_disk(corpus, tmp_path):
    keys = {"alignment": corpus / "links", "model": "hierarchical", "max_sentence_length": 7}
    model = hybrid.train(corpus / "train", "en", "es", tmp_path / "model", **keys)
    (table,) = model.glob("rule*.gz")
    as_text(model, table.name)
    assert fuzz(
        table.with_suffix(""), lambda: hybrid.translate(model, ["The cat sees the dog."], threads=1)
    )
    hybrid.pack_rules(table, tmp_path / "disk")
    assert sum(
        fuzz(file, lambda: hybrid.unpack_rules(tmp_path / "disk", tmp_path / "t"))
        for file in list((tmp_path / "disk").glob("*.dat"))
    )


@pytest.mark.parametrize("name", FILES)
def test_a_bilingual_file(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert fuzz(tmp_path / name, lambda: CorpusFiles.find(tmp_path / name, "en", "nl").read())


@pytest.mark.parametrize(
    ("name", "text", "read"),
    [
        ("a.conllu", "\n".join(random_tree(3)), read_conllu),
        ("b.conllu", "\n".join(random_tree(5)), hybrid.read_treebank),
        ("a.mrg", "(S (NP (D the) (N cat)) (VP (V sees)))\n" * 3, hybrid.read_treebank),
        ("links", "0-0 1-2\n\n3-1\n", read_links),
        ("a.csv", 'en,es\n"a,b",c\nd,e\n', lambda path: read_glossary(path, "en", "es", "utf-8")),
        ("a.ttl", TURTLE, lambda path: read_labels([path], "en", "es")),
        (
            "a.nt",
            '<urn:a> <http://schema.org/name> "a\\u00e9"@en .\n'
            '<urn:a> <http://schema.org/name> "b"@es .',
            lambda path: read_labels([path], "en", "es"),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_other_formats(tmp_path, name, text, read):
    (tmp_path / name).write_text(text, "utf-8")
    assert fuzz(tmp_path / name, lambda: read(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.po", TEMPLATE),
        ("a.xlf", XLIFF.replace("nl_NL", "es").replace("<target>Open het bestand</target>", "")),
    ],
    ids=["po", "xliff"],
)
def test_a_file_to_fill(model, tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert fuzz(tmp_path / name, lambda: hybrid.translate_file(model, tmp_path / name, threads=1))


def test_an_experiment_file(corpus, tmp_path):
    experiment = write_experiment(tmp_path, corpus, "[systems.one]\nlm_factors = '0:3'\nruns = 2")
    assert fuzz(experiment, lambda: hybrid.run(experiment, tmp_path / "out", dry_run=True))


def test_the_decoders_markup(model, tmp_path):
    line = (
        '<zone> the <x translation="a||b" prob="0.5||0.1" span="0-1"> cat </x> </zone> <wall/> sees'
    )
    write_lines(tmp_path / "in", [line])
    decoder = hybrid.Decoder.load(model / "moses.ini", xml_input="inclusive", threads=1)
    assert fuzz(tmp_path / "in", lambda: decoder.decode(read_lines(tmp_path / "in"), phrases=True))
