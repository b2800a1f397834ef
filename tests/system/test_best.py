"""The default preset, with everything that people do to a model afterwards."""

import shutil

import pytest

import hybrid
from hybrid.engine.decode.source import Input
from hybrid.engine.edit.classes import with_classes_in_tables
from hybrid.formats.class_table import ClassTable
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.rescoring import rescoring_weights, with_rescoring_weights
from hybrid.formats.text import read_lines, write_lines
from tests.toy import write_experiment, write_new_domain

ZEBRA = "The zebra sees a red dog."
ZEBRA_IN_SPANISH = "El cebra ve un perro rojo."


@pytest.fixture(scope="module")
def best(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("best") / "model"
    return hybrid.train(
        corpus / "train", "en", "es", folder, alignment=corpus / "links", dev=corpus / "dev"
    )


def test_it_translates_and_checks_clean(best, corpus):
    assert hybrid.translate(best, read_lines(corpus / "test.en")) == read_lines(corpus / "test.es")
    ini = MosesIni.read(best / "moses.ini")
    assert {"OpSequenceModel", "Generation"} < {line.type for line in ini.features()}
    assert "JointOrder" in rescoring_weights(ini)
    assert {finding.level for finding in hybrid.check(best)} == {"note"}


def test_real_moses_gives_its_ini_the_same_scores(best, corpus, moses):
    lines = hybrid.prepare(best, [*read_lines(corpus / "test.en"), ZEBRA])
    with hybrid.load(best, moses=moses).search(Input(lines), tokenized=True) as search:
        theirs = search.decoder.lists(search.prepared, 1, False)
    ours = hybrid.decode(best / "moses.ini", lines)
    assert [each[0].score for each in theirs] == pytest.approx([x.score for x in ours], abs=2e-3)
    assert hybrid.translate(best, [ZEBRA], moses=moses) == hybrid.translate(best, [ZEBRA])


def test_an_explanation_adds_up_with_the_rescoring(best):
    found = hybrid.explain(best, "A cat sees the old car. The dog wants a book.")
    for each in found.best, *found.runners_up:
        assert each.score == pytest.approx(sum(x.total for x in each.features.values()), abs=1e-3)
    assert found.best.features["JointForward"].total != 0
    assert found.best.score >= found.runners_up[0].score


@pytest.mark.parametrize("mode", ["alternative", "backoff", "fill-up", "interpolate"])
def test_the_new_words_of_an_added_table_are_used(best, tmp_path, mode):
    write_lines(tmp_path / "table", ["zebra ||| cebra ||| 0.5 0.5 0.5 0.5 ||| 0-0"])
    added = hybrid.add_table(best, tmp_path / "table", tmp_path / "new.ini", mode=mode)
    assert hybrid.translate(added.ini, [ZEBRA]) == [ZEBRA_IN_SPANISH]
    assert "cebra" not in ClassTable.read(best / "word-classes.gz").factors


def test_a_table_without_links_scores_as_one_with_them(best, tmp_path):
    scores = []
    for name, links in {"bare": "", "linked": " ||| 0-0 1-1"}.items():
        write_lines(tmp_path / name, [f"the zebra ||| el cebra ||| 0.5 0.5 0.5 0.5{links}"])
        added = hybrid.add_table(best, tmp_path / name, tmp_path / f"{name}.ini")
        scores.append(hybrid.explain(added.ini, ZEBRA).best.score)
    assert scores[0] == pytest.approx(scores[1])


def test_an_added_table_is_rescored_like_the_one_beside_it(best, tmp_path):
    model = shutil.copytree(best, tmp_path / "model")
    further = {"TranslationModel0": (0.1, -0.2, 0.3, 0.4), "LexicalReordering0": (0.5,) * 8}
    write_lines(
        model / "moses.ini",
        with_rescoring_weights(MosesIni.read(model / "moses.ini"), further).lines,
    )
    write_lines(tmp_path / "table", ["zebra ||| cebra ||| 0.5 0.5 0.5 0.5 ||| 0-0"])
    added = hybrid.add_table(model, tmp_path / "table", tmp_path / "new.ini")
    found = rescoring_weights(MosesIni.read(added.ini))
    assert found[added.feature] == pytest.approx(further["TranslationModel0"], abs=1e-5)
    assert found["LexicalReordering1"] == further["LexicalReordering0"]


def test_a_hierarchical_model_is_rescored_too(corpus, tmp_path):
    keys = {"alignment": corpus / "links", "model": "hierarchical", "dev": corpus / "dev"}
    model = hybrid.train(corpus / "train", "en", "es", tmp_path / "model", **keys)
    found = hybrid.explain(model, "The cat sees a red dog.").best
    assert found.text == "El gato ve un perro rojo." and "JointOrder" in found.features


def test_it_takes_rules(best, tmp_path):
    write_lines(tmp_path / "rules", ["zebra [X] ||| cebra [X] ||| 0.5 ||| 0-0"])
    added = hybrid.add_table(best, tmp_path / "rules", tmp_path / "new.ini")
    assert hybrid.translate(added.ini, [ZEBRA]) == [ZEBRA_IN_SPANISH]


def test_it_takes_a_glossary_and_a_second_system(best, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["zebra\tcebra"])
    assert hybrid.translate(best, [ZEBRA], glossary=tmp_path / "terms.tsv") == [ZEBRA_IN_SPANISH]
    assert "cebra" in hybrid.translate(best, [ZEBRA], second_translations=[ZEBRA_IN_SPANISH])[0]


def test_chimera_builds_on_it(best, corpus, tmp_path):
    write_new_domain(corpus, tmp_path)
    plugin = "plugins.chimera.translations = { dev = 'dev.es', test = 'test.es' }"
    systems = f"[systems.new]\n{plugin}\n[systems.old]\nini = '{best}'\n{plugin}"
    hybrid.run(
        write_experiment(tmp_path, corpus, systems, dev="'dev'", test="'test'"), tmp_path / "out"
    )
    for name in "new", "old":
        output = (tmp_path / f"out/systems/{name}/test.hyp").read_text("utf-8")
        assert "cebra" in output and "zebra" not in output


def test_the_export_for_moses2_has_the_classes_in_its_table(best, tmp_path):

    ini, lines = MosesIni.read(best / "moses.ini"), hybrid.prepare(best, [ZEBRA])
    (folded,) = hybrid.Decoder(with_classes_in_tables(ini, tmp_path)).decode(lines)
    assert folded.score == pytest.approx(hybrid.Decoder(ini).decode(lines)[0].score, abs=1e-4)
    exported = MosesIni.read(hybrid.export_moses2(best, tmp_path / "export"))
    assert [entry.text for entry in exported.entries("mapping")] == ["0 T 0"]


def test_a_damaged_or_missing_network_is_named(best, tmp_path, refusal):
    model = shutil.copytree(best, tmp_path / "model")
    write_lines(tmp_path / "text", [ZEBRA])
    (model / "joint-models.npz").write_bytes(b"PK")
    assert "joint-models.npz: is damaged" in refusal("translate", model, "-i", tmp_path / "text")
    (model / "joint-models.npz").unlink()
    assert "joint-models.npz" in refusal("translate", model, "-i", tmp_path / "text")


def test_each_lever_can_be_turned_off(corpus, tmp_path, cli, refusal):
    train = "train", corpus / "train", "-s", "en", "-t", "es", "--alignment", corpus / "links", "-o"
    levers = "--operation-order", 0, "--word-classes", 0, "--typography=false"
    cli(*train, tmp_path / "bare", *levers, "--plugin", "joint = false")
    cli(*train, tmp_path / "stock", "--preset", "moses")
    bare, stock = ({path.name for path in (tmp_path / x).iterdir()} for x in ("bare", "stock"))
    assert [name.partition(".")[0] for name in bare - stock] == ["reordering-table"]
    assert "no plugin 'oov'" in refusal(*train, tmp_path / "other", "--plugin", "oov = false")
    assert "correct the TOML" in refusal(*train, tmp_path / "other", "--plugin", "joint")


def test_monolingual_text_joins_the_language_model(corpus, tmp_path):
    write_lines(tmp_path / "more.es", ["El gato ve un cebra."] * 5)
    keys = {"alignment": corpus / "links", "dev": corpus / "dev", "preset": "moses"}
    more = str(tmp_path / "more.es")
    model = hybrid.train(corpus / "train", "en", "es", tmp_path / "model", monolingual=more, **keys)
    assert {"cebra", "árbol"} < set(
        hybrid.LanguageModel.load(model / "lm.0.5-gram.probing").words()
    )


@pytest.mark.parametrize(("tables", "has_operations"), [("0-0+0,1-0", True), ("0-0+1-0", False)])
def test_operations_need_every_table_to_read_words(tmp_path, tables, has_operations):
    for name, line in {"t.en": "a|x b|y", "t.es": "c d", "links": "0-0 1-1"}.items():
        (tmp_path / name).write_text(f"{line}\n")
    keys = {"translation_factors": tables, "decoding_steps": "t0:t1", "plugins": {"joint": False}}
    keys |= {"tokenized": True, "alignment": tmp_path / "links"}
    model = hybrid.train(tmp_path / "t", "en", "es", tmp_path / "model", **keys)
    assert ("OpSequenceModel" in (model / "moses.ini").read_text()) == has_operations
    if has_operations:
        (tmp_path / "more").write_text("x ||| c ||| 1\n")
        with pytest.raises(hybrid.HybridError, match="does not read factor 0"):
            hybrid.add_table(model, tmp_path / "more", tmp_path / "new.ini", input_factors=[1])
