"""Against an installed Moses, named by the variable MOSES."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest

import hybrid
from hybrid.formats.decoder_output import parse_n_best_line
from hybrid.formats.ini_editing import current_weights
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.text import encode_lines, read_lines, write_lines
from tests.engine.decode.test_chart import write_random_system
from tests.engine.decode.test_foreign_builds import OLD_INI, with_sparse_scores
from tests.engine.rules.test_extraction import assert_same_rules, write_random_treebank
from tests.experiment.test_run import CONFIGS
from tests.toy import (
    edit,
    write_build,
    write_experiment,
    write_factored,
    write_new_domain,
)
from tests.toy_trees import write_parsed_corpus

LINES = ["the red cat sees a zebra .", "dog the red", "a small old dog looks for the tree ."]
ROWS = ["dog ||| can ||| 0.9", "red zebra ||| cebra roja ||| 0.5", "zebra ||| cebra ||| 1"]


def run_moses(program, ini, lines):
    """Return the best translation of each line, from the ini exactly as it was written."""
    with NamedTemporaryFile() as n_best:
        command = [program, "-f", ini.name, "-n-best-list", n_best.name, "1"]
        subprocess.run(command, input=encode_lines(lines), cwd=ini.parent, check=True)
        rows = list(map(parse_n_best_line, read_lines(Path(n_best.name))))
    return [next(one for at, one in rows if at == line) for line in range(len(lines))]


def assert_same_totals(moses, ini, lines=LINES, program="moses", ours=None):
    theirs = [each.score for each in run_moses(moses / "bin" / program, ini, lines)]
    assert [each.score for each in hybrid.decode(ours or ini, lines)] == pytest.approx(
        theirs, abs=0.005
    )


@pytest.mark.parametrize("mode", ["alternative", "backoff", "required", "fill-up", "interpolate"])
def test_an_added_table(moses, model, corpus, tmp_path, mode):
    write_lines(tmp_path / "more", [*ROWS, "the ||| el ||| 1"])
    added = hybrid.add_table(
        model, tmp_path / "more", tmp_path / "new.ini", mode=mode, dev=corpus / "dev"
    )
    assert_same_totals(moses, added.ini)


def test_trained_systems_with_plugins(moses, corpus, tmp_path):
    write_new_domain(corpus, tmp_path)
    write_lines(tmp_path / "terms.tsv", ["zebra\tcebra"])
    systems = """[systems.best]
        [systems.chimera]
        plugins.chimera = { command = "sed s/zebra/cebra/g" }
        [systems.nothing-new]
        plugins.glossary = { terms = "same.tsv", mode = "table", inflect = false }
        [systems.forced]
        plugins.glossary = { terms = "terms.tsv" }"""
    write_lines(tmp_path / "same.tsv", ["cat\tgato"])
    hybrid.run(
        write_experiment(tmp_path, corpus, systems, dev="'dev'", test="'test'"), tmp_path / "out"
    )
    for folder in (tmp_path / "out/systems").iterdir():
        assert_same_totals(moses, folder / "moses.ini")
    marked = ['the <term translation="cebra|1|a||can|2|n" prob="1||0.3"> zebra </term> sees a dog']
    assert_same_totals(moses, tmp_path / "out/systems/forced/moses.ini", marked)


def test_old_and_sparse_builds(moses, tmp_path):
    ini = write_build(tmp_path / "old")
    edit(ini.with_name("phrases"), "0.5 |||", "0.5 2.718 |||")
    ini.write_text(OLD_INI.replace("0.1\n[weight-w]", "-0.4\n[weight-w]"))
    assert_same_totals(moses, ini)
    write_lines(tmp_path / "more", ROWS)
    assert_same_totals(moses, hybrid.add_table(ini, tmp_path / "more", tmp_path / "new.ini").ini)
    ini = write_build(tmp_path / "sparse")
    with_sparse_scores(ini)
    assert_same_totals(moses, ini)
    write_lines(tmp_path / "dev.en", ["the dog the red cat"] * 3)
    write_lines(tmp_path / "dev.es", ["el perro el gato rojo"] * 3)
    hybrid.tune(ini, tmp_path / "dev", tokenized=True)
    assert_same_totals(moses, ini)


def test_an_operation_sequence_model(moses, golden, tmp_path):
    flipped = (
        " ".join(f"{e}-{f}" for f, e in (link.split("-") for link in line.split()))
        for line in read_lines(golden / "train.links")
    )
    write_lines(tmp_path / "links", (line.replace("-", " ") for line in flipped))
    write_lines(tmp_path / "singletons", [])
    files = golden / "train.nl", golden / "train.en", tmp_path / "links", tmp_path / "singletons"
    (tmp_path / "story").write_bytes(
        subprocess.check_output([moses / "bin/generateSequences", *files])
    )
    hybrid.train_lm(tmp_path / "story", order=5, binary=tmp_path / "osm")
    ini = tmp_path / "moses.ini"
    ini.write_text((golden / "phrase.ini").read_text().replace("path=", f"path={golden}/"))
    edit(
        ini,
        "[weight]",
        "OpSequenceModel name=OSM num-features=5 path=osm\n[weight]\nOSM= 0.3 -0.02 0.05 -0.1 0.03",
    )
    assert_same_totals(moses, ini, read_lines(golden / "phrase.in")[:12])


def test_rules_work_and_labels_are_enforced(moses, corpus, tmp_path):
    ini = write_build(tmp_path / "build")
    write_lines(tmp_path / "rules", ["red [N][X] [NP] ||| [N][X] colorado [X] ||| 1 ||| 0-1 1-0"])
    added = hybrid.add_table(ini, tmp_path / "rules", tmp_path / "new.ini")
    trees = [f'<t label="NP"> red <t label="{label}"> dog </t> </t>' for label in "NV"]
    first, second = run_moses(moses / "bin/moses", added.ini, trees)
    assert (first.text, second.text) == ("perro colorado", "rojo perro")

    write_lines(tmp_path / "rules", ["red [X][X] [X] ||| [X][X] rojo [X] ||| 1 ||| 0-1 1-0"])
    sets = {"dev": corpus / "dev", "test": corpus / "test", "tuning_iterations": 1}
    added = hybrid.add_table(ini, tmp_path / "rules", tmp_path / "new.ini", moses=moses, **sets)
    assert added.scores.systems["after"]["chrf"] > added.scores.systems["before"]["chrf"]


def test_moses2_gives_our_totals(moses, model, tmp_path, cli):
    write_lines(tmp_path / "more", ROWS)
    added = hybrid.add_table(model, tmp_path / "more", tmp_path / "new.ini")
    for name, ini in ("plain", model / "moses.ini"), ("added", added.ini):
        cli("export", ini, "--moses2", "-o", tmp_path / name)
        assert_same_totals(moses, tmp_path / name / "moses.ini", program="moses2", ours=ini)


def test_binary_builds_are_tuned_through_moses(moses, model, corpus, tmp_path, monkeypatch):
    folder = shutil.copytree(model, tmp_path / "my model")
    write_lines(tmp_path / "text", [line.lower() for line in read_lines(corpus / "train.es")])
    hybrid.train_lm(tmp_path / "text", order=3, arpa=tmp_path / "arpa")
    tools = moses / "bin"
    subprocess.run([tools / "build_binary", "trie", tmp_path / "arpa", folder / "trie"], check=True)
    files = "--input-pt", folder / "phrase-table.gz", "--output-dir", folder / "probing"
    subprocess.run([tools / "CreateProbingPT", *files, "--num-scores", "4"], check=True)
    ini = folder / "moses.ini"
    edit(ini, "lm.0.5-gram.probing", "trie")
    edit(ini, "PhraseDictionaryMemory", "ProbingPT")
    edit(ini, "phrase-table.gz", "probing")
    write_new_domain(corpus, tmp_path)
    write_lines(folder / "more", ROWS[1:])
    monkeypatch.setenv("MOSES", str(moses))
    sets = {"dev": tmp_path / "dev", "test": tmp_path / "test", "tuning_iterations": 2}
    added = hybrid.add_table(ini, folder / "more", folder / "new.ini", **sets)
    assert added.scores.systems["after"]["bleu"] > added.scores.systems["before"]["bleu"] + 5


@pytest.mark.parametrize("factored", [False, True])
def test_one_experiment_file_serves_both_back_ends(moses, corpus, tmp_path, cli, factored):
    settings = "tuning_iterations = 2\n"
    if factored:
        for name in "train", "dev", "test":
            write_factored(corpus / name, tmp_path / name)
        settings += (
            "translation_factors = '0-0,1'\ngeneration_factors = '0-2'\nlm_factors = '0,2:3'\n"
        )
    systems = f"[systems.ours]\n{settings}[systems.theirs]\nbackend = 'moses'\n{settings}"
    keys = {"tokenized": "true"} if factored else {}
    experiment = write_experiment(tmp_path, tmp_path if factored else corpus, systems, **keys)
    results = hybrid.run(experiment, tmp_path / "out", moses=moses)
    assert min(each["bleu"] for each in results["systems"].values()) > 95
    assert [step["name"] for step in results["steps"]].count("tables") == 2
    ours, theirs = (tmp_path / "out/systems" / name for name in ("ours", "theirs"))
    assert {path.name for path in ours.iterdir()} == {path.name for path in theirs.iterdir()}
    for table in ours.glob("*-table*"):
        pairs = (
            [line.split(" ||| ")[:2] for line in read_lines(f / table.name)] for f in (ours, theirs)
        )
        assert next(pairs) == next(pairs)


def test_mert_moses_completes_with_our_decoder(moses, model, corpus, tmp_path):
    for language in "en", "es":
        lines = read_lines(corpus / f"dev.{language}")
        write_lines(tmp_path / f"dev.{language}", (line.lower()[:-1] + " ." for line in lines))
    ini = tmp_path / "moses.ini"
    ini.write_text((model / "moses.ini").read_text().replace("path=", f"path={model}/"))
    edit(ini, "Distortion0= 0.3", "Distortion0= -3")
    decoder = Path(sys.executable).with_name("hybrid-moses")
    command = [moses / "scripts/training/mert-moses.pl", "dev.en", "dev.es", decoder, ini]
    command += ["--mertdir", moses / "bin", "--maximum-iterations", "3", "--batch-mira"]
    subprocess.run([*command, "--decoder-flags", "-threads 2 -v 0"], cwd=tmp_path, check=True)
    tuned = MosesIni.read(tmp_path / "mert-work/moses.ini")
    assert current_weights(tuned)["Distortion0"][0] > -0.4
    assert_same_totals(moses, tuned.path)


FACTORED = [
    {},
    {"substitute": "synset"},
    {"substitute": "representative-lemma"},
    {"backoff": "generation"},
]
RAW = ["The dogs sees a red kitty.", "A zebra eats cheese.", "The old car finds a book."]


@pytest.mark.parametrize("factors", FACTORED)
def test_factored_models(moses, resources, corpus, tmp_path, factors):
    plugins = {"factors": factors}
    model = hybrid.train(
        corpus / "train", "en", "es", tmp_path / "m", dev=corpus / "dev", plugins=plugins
    )
    assert_same_totals(moses, model / "moses.ini", hybrid.prepare(model, RAW))


@pytest.mark.parametrize("factors", FACTORED)
def test_moses_trains_on_factored_corpora(moses, resources, corpus, tmp_path, factors):
    out = tmp_path / "out"
    links = corpus / "links"
    flags = hybrid.write_factors(
        corpus / "train",
        "en",
        "es",
        out,
        alignment=links,
        factors=factors,
        held_out=[corpus / "test"],
    )
    command = [moses / "scripts/training/train-model.perl", *shlex.split(flags), "--root-dir", out]
    for text in out.glob("lm.*.es"):
        hybrid.train_lm(text, order=3, arpa=f"{text}.arpa")
        command += ["--lm", f"{text.name.split('.')[1]}:3:{text}.arpa:8"]
    command += ["--corpus", out / "train", "--f", "en", "--e", "es", "--first-step", "4"]
    command += [
        "--alignment-file",
        out / "train",
        "--alignment",
        "links",
        "--reordering",
        "msd-bidirectional-fe",
    ]
    (out / "model").mkdir()
    subprocess.run(command, check=True)
    found = run_moses(moses / "bin/moses", out / "model/moses.ini", read_lines(out / "test.en"))
    assert (
        sum(
            map(str.__eq__, [each.text for each in found], read_lines(out / "test.es"), strict=True)
        )
        > 25
    )


def test_chart_systems(moses, tmp_path):
    folder = write_parsed_corpus(tmp_path)
    experiment = Path(shutil.copy(CONFIGS / "linomat.toml", folder))
    edit(experiment, '"nl"', '"es"\nalignment = "links"')
    edit(experiment, "data/", "")
    hybrid.run(experiment, folder / "out")
    for system in (folder / "out/systems").iterdir():
        parses = folder / "test.en.conllu"
        lines = hybrid.prepare(system, read_lines(folder / "test.en"), conllu=parses)
        assert_same_totals(moses, system / "moses.ini", [*lines, "red zebra sees"])


@pytest.mark.parametrize("seed", range(8))
def test_random_grammars(moses, tmp_path, seed):
    ini, lines, _ = write_random_system(tmp_path, seed)
    assert_same_totals(moses, ini, [line for line, *_ in lines])


@pytest.mark.parametrize("syntax", [["source"], ["target"], ["source", "target"]])
def test_rule_extraction_with_syntax(moses, tmp_path, syntax):
    write_random_treebank(tmp_path, seed=0, syntax=syntax)
    files = tmp_path / "c", "f", "e", tmp_path / "links"
    options = {f"{side}_syntax": True for side in syntax}
    hybrid.extract_rules(*files, tmp_path / "ours", glue=tmp_path / "glue", **options)
    flags = [f"--{side.title()}Syntax" for side in syntax] + ["--GlueGrammar", "their-glue"]
    command = [moses / "bin/extract-rules", "c.e", "c.f", "links", "extract", *flags]
    subprocess.run(command, cwd=tmp_path, check=True)
    hybrid.train_lexicon(tmp_path / "plain", *files[1:], tmp_path / "lex")
    hybrid.score_extract(tmp_path / "extract", tmp_path / "lex.f2e", tmp_path / "direct")
    inverse = tmp_path / "extract.inv", tmp_path / "lex.e2f", tmp_path / "inverse"
    hybrid.score_extract(*inverse, inverse=True)
    hybrid.consolidate(tmp_path / "direct", tmp_path / "inverse", tmp_path / "theirs")
    assert_same_rules(tmp_path / "ours", tmp_path / "theirs")
    glue, theirs = (
        {" ".join(line.split()).partition(" ||| 0 |||")[0] for line in read_lines(tmp_path / name)}
        for name in ("glue", "their-glue")
    )
    assert glue == theirs
