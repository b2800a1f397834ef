"""Rules from aligned trees. Toy phrases have one word, so that only rules can reorder."""

import json
import random
import shutil
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

import hybrid
from hybrid.formats.conllu import parse_conllu
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.trees.stockholm import format_stockholm
from hybrid.linguistics.tree_alignment.pairs import named
from hybrid.plugins.linomat.flattenings import write_linomat_rules
from hybrid.plugins.linomat.options import RuleOptions
from hybrid.plugins.linomat.preordering.ordering import new_positions, unit_ranks
from hybrid.plugins.linomat.preordering.units import Forest, Units
from hybrid.plugins.trees.aligning import NodeLink
from hybrid.plugins.trees.labels import Label
from hybrid.plugins.trees.parsed import token_tree
from tests.engine.rules.test_extraction import counts_in, cut, holds, write_random_treebank
from tests.experiment.test_run import CONFIGS
from tests.toy import as_links, as_sentences, edit, write_experiment
from tests.toy_resources import conllu
from tests.toy_trees import random_tree, write_parsed_corpus, write_treebanks

WORDWISE = "max_phrase_length = 1\ndistortion_limit = 0\nlm_order = 2\ntuning_iterations = 3\n"
CHART = ["hierarchical", "string-to-tree", "tree-to-string", "tree-to-tree"]
LINOMAT = ["linomat-synt", "linomat-sem", "linomat-syntsem"]


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    """The folder in which moses_configs/linomat.toml has run."""
    folder = write_parsed_corpus(tmp_path_factory.mktemp("linomat"))
    file = folder / "linomat.toml"
    shutil.copy(CONFIGS / file.name, file)
    edit(file, '"nl"', '"es"\nalignment = "links"')
    edit(file, "data/", "")
    edit(file, 'preset = "moses"\n', f'preset = "moses"\n{WORDWISE}')
    hybrid.run(file, folder / "out")
    return folder


def test_only_rules_put_adjectives_after_nouns(experiment):
    scores = json.loads((experiment / "out/results.json").read_text())["systems"]
    good = {name for name, own in scores.items() if own["bleu"] > 99}
    assert good >= {*CHART, "linomat-synt", "linomat-syntsem", "recommended"}
    assert scores["phrase-based"]["bleu"] == scores["recommended-without-rules"]["bleu"] < 30


@pytest.mark.parametrize("name", [*CHART, *LINOMAT, "recommended"])
def test_a_system_is_sound_and_can_be_moved(experiment, tmp_path, cli, name):
    moved = shutil.copytree(experiment / "out/systems" / name, tmp_path / "moved")
    assert not [each for each in hybrid.check(moved) if each.level != "note"]
    printed = cli("translate", moved, "-i", experiment / "test.en")
    assert printed.splitlines() == read_lines(moved / "test.hyp")


def test_source_labels_are_on_disk_and_follow_a_change_of_system(experiment, tmp_path):
    folder = shutil.copytree(experiment, tmp_path / "copy")
    system = folder / "out/systems/tree-to-string"
    assert "PhraseDictionaryOnDisk" in (system / "moses.ini").read_text()
    systems = "[systems.tree-to-string]\nmodel = 'hierarchical'\ntune = false\n"
    systems += "[systems.again]\nini = 'out/systems/linomat-synt/moses.ini'\ntune = false"
    results = hybrid.run(write_experiment(folder, folder, systems), folder / "out")
    assert not (system / "rule-table.ondisk").exists()
    shutil.rmtree(folder / "out/systems/linomat-synt")
    assert results["systems"]["again"]["bleu"] > 99
    assert not [
        each for each in hybrid.check(folder / "out/systems/again") if each.level == "error"
    ]


@pytest.fixture
def parser(monkeypatch, experiment):
    """Stands in for spaCy: the toy language has two shapes of sentence."""
    shape = ["ADJ/2/amod", "NOUN/3/nsubj", "VERB/0/root", "ADJ/5/amod", "NOUN/3/obj"]

    def analyse(tokens, *_):
        rows = (zip(line.split(), shape, strict=False) for line in tokens)
        return [
            parse_conllu(conllu(" ".join(f"{w}/{w}/{p}" for w, p in row)), "")[0] for row in rows
        ]

    monkeypatch.setattr("hybrid.plugins.trees.parsed.analyse_tokens", analyse)
    monkeypatch.setattr("hybrid.plugins.trees.parsed.parser_for", str)


def test_explain_draws_the_derivation_and_lists_the_rules(experiment, parser, cli):
    model = experiment / "out/systems/linomat-synt"
    printed = cli("explain", model, "red zebra breaks")
    found = hybrid.explain(model, "red zebra breaks")
    assert found.best.text == "Zebra rojo rompe"
    rule = found.rules[0]
    assert rule.frequency > 3 and " -> " in rule.example and rule.source.startswith("red zebra")
    assert f"├ {rule.rule}" in printed or f"└ {rule.rule}" in printed
    assert rule.example in printed and "└ X: red -> X: rojo" in printed


def test_explain_lists_the_swaps(experiment, parser):
    found = hybrid.explain(experiment / "out/systems/recommended", "red zebra breaks")
    (rule,) = found.rules
    assert (found.prepared, rule.source, rule.target) == (
        "zebra red breaks",
        "red … zebra",
        "zebra … red",
    )
    assert rule.rule.startswith("swap if") and rule.frequency > 3 and rule.example


def test_a_glossary_term_moves_with_its_markup(experiment, parser, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["zebra\tcebra"])
    for name in "recommended", "linomat-synt":
        model = hybrid.load(experiment / "out/systems" / name, glossary=tmp_path / "terms.tsv")
        assert model.translate(["red zebra breaks"]) == ["Cebra rojo rompe"]


def test_new_input_is_parsed_by_a_real_parser(experiment, real_resources):
    for name in "recommended", "linomat-syntsem":
        found = hybrid.translate(experiment / "out/systems" / name, ["old dog sees red car", ""])
        assert found == ["Perro viejo ve coche rojo", ""]


def test_a_rule_table_is_added_to_a_phrase_based_model(experiment, tmp_path, cli):
    trees = experiment / "train.en.conllu", experiment / "train.es.conllu"
    cli("rules", "linomat", *trees, "--alignment", experiment / "links", "-o", tmp_path / "rules")
    sets = {name: experiment / name for name in ("dev", "test")}
    for name in "phrase-based", "hierarchical":
        model = experiment / "out/systems" / name
        added = hybrid.add_table(model, tmp_path / "rules", tmp_path / f"{name}.ini", **sets)
        before, after = (added.scores.systems[label]["bleu"] for label in ("before", "after"))
        assert after > 99 and (before < 30) == (name == "phrase-based")


def rules_of(folder, cli, *flags):
    files = folder / "en.up", folder / "es.up", "--alignment", folder / "links"
    cli("rules", "linomat", *files, "-o", folder / "rules", *flags)
    return {line.partition(" ||| ")[0] for line in read_lines(folder / "rules")}


def test_the_variants_and_semantic_consistency(tmp_path, cli):
    folder = write_treebanks(tmp_path, 60, 0)
    synt, sem, both = (
        rules_of(folder, cli, "--variant", v, "--all-orders") for v in ("synt", "sem", "syntsem")
    )
    assert "[ADJ][X] [NOUN][X] [NP]" in synt and both == synt | sem and not synt & sem
    assert sem > {
        "[ARG0][X] [pred][X] [ARG1][X] [S]",
        "[NP][X] [pred][X] [ARG1][X] [S]",
        "[NP+ARG0][X] [VERB+pred][X] [NP+ARG1][X] [S]",
    }
    assert all("pred]" in source and "ARG" in source for source in sem)
    assert "[ARG0][X] [pred][X] [ARG1][X] [S]" not in rules_of(folder, cli)
    assert not rules_of(folder, cli, "--min-count", 200)
    line = cli("rules", "input", folder / "en.up").splitlines()[0]
    assert all(f'<tree label="{label}" span="0-1"/>' in line for label in ("NP", "ARG0", "NP+ARG0"))


def flattenings(words, links, nodes, limit):
    """Yield each rule, its weight and whether it reorders, by the conditions of section 6.2."""
    for block, (label, score) in nodes.items():
        inner = sorted(
            b for b in nodes if all(map(holds, block, b, strict=True)) and b[0] != block[0]
        )
        for gaps in (each for size in range(3) for each in combinations(inner, size)):
            covered = [[at for gap in gaps for at in range(*gap[side])] for side in (0, 1)]
            left = [set(range(*block[side])) - set(covered[side]) for side in (0, 1)]
            apart = all(len(each) == len(set(each)) for each in covered)
            if (
                apart
                and len(left[0]) + len(gaps) <= limit
                and all((f in left[0]) == (e in left[1]) for f, e in links)
            ):
                ends = [(f, e) for f, e in links if f in left[0]] + [(f[0], e[0]) for f, e in gaps]
                labels = [(label, "X"), *((nodes[gap][0], "X") for gap in gaps)]
                crosses = any(a[0] < b[0] and a[1] > b[1] for a, b in product(ends, ends))
                yield cut(words, block, gaps, labels), score, crosses


@pytest.mark.parametrize("seed", range(6))
def test_rules_and_scores_match_the_definition(tmp_path, seed):
    rng, sentences = random.Random(seed), write_random_treebank(tmp_path, seed) * 8
    options = RuleOptions(
        min_count=1 + seed % 3, reordering_only=seed < 3, max_symbols=4, max_gaps=2
    )
    aligned, found = [], []
    for at, (words, links, trees) in enumerate(sentences):
        pairs = [(f, e) for f, e in product(*trees) if rng.random() < (0.8 if f == e else 0.2)]
        nodes = {pair: (rng.choice("NNNV"), rng.choice([0.25, 1])) for pair in pairs}
        aligned.append(
            (at, [NodeLink(*f, *e, s, [Label(name)]) for (f, e), (name, s) in nodes.items()])
        )
        found += flattenings(words, links, nodes, options.max_symbols)
    sides = (as_sentences(words[side] for words, *_ in sentences) for side in (0, 1))
    corpus = *sides, as_links([links for _, links, _ in sentences])
    write_linomat_rules(tmp_path / "rules", None, corpus, aligned, options, 2)
    totals, seen = Counter(), Counter()
    for rule, score, crosses in found:
        is_kept = crosses or not options.reordering_only
        totals.update({rule: score * is_kept, (0, rule[0]): score, (1, rule[1]): score})
        seen[rule] += is_kept
    ours = counts_in(tmp_path / "rules")
    assert ours and ours.keys() == {rule for rule in seen if seen[rule] >= options.min_count}
    for rule, numbers in ours.items():
        expected = [totals[rule] / totals[side, rule[side]] for side in (1, 0)]
        assert numbers[:2] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_any_votes_move_whole_phrases_and_none_move_nothing(seed):
    parses = (parse_conllu(random_tree(10 * seed + at), "")[0] for at in range(10))
    forest = Forest.of(token_tree(each, 1, "") for each in parses)
    units, words = Units.of(forest), np.arange(len(forest.heads))
    assert (
        new_positions(forest, units, unit_ranks(units, np.full(len(units.first), -1.0))) == words
    ).all()
    odds = np.random.default_rng(seed).normal(size=len(units.first))
    ranks = unit_ranks(units, odds)
    positions = new_positions(forest, units, ranks)
    assert sorted(positions) == list(words) and (positions != words).any()
    for start, end in zip(forest.starts, forest.ends, strict=True):
        assert np.ptp(positions[start:end]) == end - start - 1
    is_swapped = positions[units.word[units.first]] > positions[units.word[units.second]]
    assert (is_swapped == (ranks[units.first] > ranks[units.second])).all()


def test_swap_rules_can_be_edited(experiment, parser, tmp_path):
    model = shutil.copytree(experiment / "out/systems/recommended", tmp_path / "model")
    write_lines(
        model / "preordering-rules.gz",
        ["1.relation=nsubj 2.word=breaks ||| 2", "", "head=after ||| -1"],
    )
    assert hybrid.prepare(model, ["red cat breaks"]) == ["breaks red cat"]
    write_lines(model / "preordering-rules.gz", ["1.colour=red ||| 2"])
    with pytest.raises(hybrid.HybridError, match=r"rules.gz:1: '1.colour' is no condition"):
        hybrid.prepare(model, ["red cat breaks"])


def test_aligned_constituents_join_the_phrase_table(tmp_path):
    folder = write_parsed_corpus(tmp_path)
    # A stray link from each adjective to the verb hides the subject from phrase extraction.
    write_lines(folder / "links", (f"{line} 0-2" for line in read_lines(folder / "links")))
    sources = []
    for plugins in {}, {"syntax_phrases": {}}, {"syntax_phrases": {}, "linomat": {}}:
        model = folder / f"model{len(plugins)}"
        hybrid.train(
            folder / "train", "en", "es", model, alignment=folder / "links", plugins=plugins
        )
        rows = [line.split(" ||| ") for line in read_lines(model / "phrase-table.gz")]
        sources.append({row[0]: float(row[4].split()[2]) for row in rows if row[1] == "gato rojo"})
    assert sources[1]["red cat"] > sources[0]["red cat"]
    assert sources[2] == {"cat red": sources[1]["red cat"]}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("plugins.linomat = {}\nplugins.syntax = {}", "linomat and syntax each take over"),
        (
            "plugins.linomat = { variant = 'sem', aligner = 'experiment.toml' }",
            "aligns trees by their roles",
        ),
        ("plugins.linomat = { variant = 'syn' }", "variant is 'syn'"),
        ("model = 'hierarchical'\nlm_factors = '0,1'", "one table and no factors"),
        ("model = 'hierarchical'\nplugins.syntax_phrases = {}", "only our own phrase tables"),
    ],
)
def test_what_does_not_go_together(experiment, tmp_path, refusal, keys, message):
    file = write_experiment(tmp_path, experiment, f"[systems.mine]\n{keys}")
    assert message in refusal("run", file, "-o", tmp_path / "out")


def test_trained_aligners_and_labellers_are_used(experiment, tmp_path):
    write_treebanks(tmp_path, 60, 5)
    hybrid.train_roles(tmp_path / "en.up", tmp_path / "labeller")
    trees, words = (tmp_path / "en.up", tmp_path / "es.up"), {"alignment": tmp_path / "links"}
    write_lines(
        tmp_path / "gold", format_stockholm(named(hybrid.align_trees(*trees, **words)), "1", "2")
    )
    hybrid.train_tree_aligner(*trees, tmp_path / "gold", tmp_path / "aligner", **words)
    systems = f"""[systems.synt]\n{WORDWISE}
        plugins.linomat = {{ variant = "synt", aligner = "aligner" }}
        [systems.sem]
        plugins.linomat = {{ variant = "sem", source_labeller = "labeller", glue = "moses" }}"""
    results = hybrid.run(write_experiment(tmp_path, experiment, systems), tmp_path / "out")
    assert "align trees by trained" in [step["name"] for step in results["steps"]]
    assert results["systems"]["synt"]["bleu"] > 99
    (tmp_path / "labeller").unlink()
    parses = tmp_path / "one.conllu"
    write_lines(parses, conllu("cat/cat/NOUN/2/nsubj breaks/breaks/VERB/0/root"))
    # Coarse roles would make any subject an ARG0.
    (line,) = hybrid.prepare(tmp_path / "out/systems/sem", ["cat breaks"], conllu=parses)
    assert '"ARG1" span="0-0"' in line and "ARG0" not in line


def test_without_a_parser(experiment, tmp_path, no_resources):
    for name in "train.en", "train.en.conllu", "train.es":
        shutil.copy(experiment / name, tmp_path / name.replace(".es", ".bg"))
    given = {"alignment": experiment / "links", "plugins": {"linomat": {}}}
    model = hybrid.train(tmp_path / "train", "en", "bg", tmp_path / "model", **given)
    write_lines(tmp_path / "one", conllu("red/red/ADJ/2/amod cat/cat/NOUN/0/root"))
    assert hybrid.prepare(model, ["red cat", ""], conllu=tmp_path / "one") == ["cat red", ""]
    with pytest.raises(hybrid.HybridError, match="hybrid resources get en"):
        hybrid.translate(model, ["red cat"])


def test_a_link_outside_its_sentence(experiment, tmp_path, no_resources):
    for name in "train.en", "train.en.conllu", "train.es":
        shutil.copy(experiment / name, tmp_path / name.replace(".es", ".bg"))
    write_lines(tmp_path / "links", [*read_lines(experiment / "links")[:-1], "9-0"])
    given = {"alignment": tmp_path / "links", "plugins": {"linomat": {}}}
    with pytest.raises(hybrid.HybridError, match="links:150: link 9-0"):
        hybrid.train(tmp_path / "train", "en", "bg", tmp_path / "model", **given)
