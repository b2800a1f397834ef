"""The chart decoder, against listing every derivation."""

import math
import random
from functools import cache
from itertools import product

import pytest

import hybrid
from hybrid.engine.decode.chart import run
from hybrid.engine.decode.chart.workspace import Room
from hybrid.formats.glue import FREE_GLUE, glue_rules
from hybrid.formats.text import write_lines
from tests.oracles import ArpaOracle
from tests.toy import edit

INI = """[search-algorithm]
3
[inputtype]
3
[non-terminals]
X
[cube-pruning-pop-limit]
100000
[stack]
100000
[beam-threshold]
0
[mapping]
0 T 0
1 T 1
[max-chart-span]
4
1000
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TM num-features=1 path=rules input-factor=0 output-factor=0 \
table-limit=0
PhraseDictionaryMemory name=Glue num-features=1 path=glue input-factor=0 output-factor=0
KENLM name=LM factor=0 path=lm.arpa
[weight]
UnknownWordPenalty0= 1
WordPenalty0= -0.4
PhrasePenalty0= 0.1
TM= 0.7
Glue= -0.2
LM= 0.5
"""
LEXICON = ["a [X] ||| p [X] ||| 0.5 ||| 0-0", "b [X] ||| q [X] ||| 0.5 ||| 0-0"]


def write_system(folder, rules, labels=(), text=("p q", "q p r")):
    write_lines(folder / "rules", rules)
    write_lines(folder / "glue", glue_rules(labels))
    write_lines(folder / "text", text)
    hybrid.train_lm(folder / "text", order=4, arpa=folder / "lm.arpa")
    (folder / "moses.ini").write_text(INI)
    return folder / "moses.ini"


def put_on_disk(ini):
    hybrid.pack_rules(ini.with_name("rules"), ini.with_name("disk"))
    edit(ini, "Memory name=TM num-features=1 path=rules", "OnDisk name=TM num-features=1 path=disk")


def random_rule(rng, target_labels):
    """Return its two labels, source, target and probability. A gap is a tuple in the source, and
    its place there in the target."""

    def labels():
        return rng.choice("XXNV"), rng.choice(target_labels)

    source = [rng.choice(["a", "b", "c", labels()]) for _ in range(rng.randint(1, 3))]
    target = [at for at, symbol in enumerate(source) if isinstance(symbol, tuple)]
    target += rng.choices("pqrz", k=rng.randint(0, 2))
    rng.shuffle(target)
    return labels(), source, target, round(rng.uniform(0.05, 1), 3)


def rule_line(labels, source, target, chance):
    given = [each if isinstance(each, str) else "[{}][{}]".format(*each) for each in source]
    made = [each if isinstance(each, str) else given[each] for each in target]
    links = " ".join(f"{each}-{at}" for at, each in enumerate(target) if isinstance(each, int))
    sides = f"{' '.join(given)} [{labels[0]}] ||| {' '.join(made)} [{labels[1]}]"
    return f"{sides} ||| {chance} ||| {links}"


def write_random_system(folder, seed):
    """Odd seeds are on disk. Return the ini, the input with its words and labels, and the rules."""
    rng, target_labels = random.Random(seed), "XA" if seed % 4 > 1 else "X"
    rules = [random_rule(rng, target_labels) for _ in range(25)]
    text = [" ".join(rng.choices("pqr", k=rng.randint(1, 6))) for _ in range(12)]
    ini = write_system(folder, [rule_line(*rule) for rule in rules], target_labels, text)
    if seed % 2:
        put_on_disk(ini)
    lines = []
    for length in 1, 2, 3, 4, 5:
        words = rng.choices("aabbcd", k=length)
        spans = product(range(length), range(1, length + 1), "NV")
        marks = {span for span in spans if span[0] < span[1] and rng.random() < 0.4}
        tags = [f'<tree label="{label}" span="{a}-{b - 1}"/>' for a, b, label in sorted(marks)]
        lines.append((" ".join(words + tags), words, marks))
    return ini, lines, rules


def every_translation(words, marks, rules, checks_labels, model):
    """Return the best score of each string."""

    def has(start, end, label):
        return not checks_labels or label == "X" or (start, end, label) in marks

    def fillings(source, start, end):
        if not source or start == end:
            yield from [()] * (not source and start == end)
        elif isinstance(source[0], str):
            rests = fillings(source[1:], start + 1, end) if words[start] == source[0] else ()
            yield from ((None, *rest) for rest in rests)
        else:
            for stop in (at for at in range(start + 1, end + 1) if has(start, at, source[0][0])):
                for rest in fillings(source[1:], stop, end):
                    own = cell(start, stop).items()
                    yield from (((made, s), *rest) for (x, made), s in own if x == source[0][1])

    @cache
    def cell(start, end):
        found = {}
        for labels, source, target, chance in rules if end - start <= 4 else ():
            is_unary = len(source) == 1 and isinstance(source[0], tuple)
            for parts in (
                () if is_unary or not has(start, end, labels[0]) else fillings(source, start, end)
            ):
                made = sum(((e,) if isinstance(e, str) else parts[e][0] for e in target), ())
                score = 0.1 + 0.7 * math.log(chance) + sum(part[1] for part in parts if part)
                found[labels[1], made] = max(found.get((labels[1], made), -math.inf), score)
        return found or ({("X", (words[start],)): -99.9} if end - start == 1 else {})

    prefixes = [{(): 0.2}] + [{} for _ in words]
    for start, end in product(range(len(words)), range(1, len(words) + 1)):
        own = cell(start, end).items() if start < end else ()
        for (before, first), ((_, made), second) in product(prefixes[start].items(), own):
            score = first + second + 0.1 - 0.2 * math.log(2.718)
            prefixes[end][before + made] = max(prefixes[end].get(before + made, -math.inf), score)
    return {
        made: score + 0.4 * (len(made) + 2) + 0.5 * math.log(10) * model.sentence(made)
        for made, score in prefixes[-1].items()
    }


@pytest.mark.parametrize("seed", range(16))
def test_distinct_lists_are_the_best_strings(tmp_path, monkeypatch, seed):
    if seed < 4:  # every array is outgrown
        monkeypatch.setattr(run, "Room", lambda: Room(*[16] * len(Room._fields)))
    ini, lines, rules = write_random_system(tmp_path, seed)
    decoder, model = hybrid.Decoder.load(ini), ArpaOracle(tmp_path / "lm.arpa")
    lists = decoder.n_best([line for line, *_ in lines], 25, phrases=True)
    for (line, words, marks), found in zip(lines, lists, strict=True):
        expected = every_translation(words, marks, rules, seed % 2, model)
        best = sorted(expected.values(), reverse=True)[:25]
        assert [each.score for each in found] == pytest.approx(best, abs=1e-3)
        assert decoder.decode([line])[0].score == pytest.approx(best[0], abs=1e-3)
        for each in found:
            pairs = (zip(each.features[n], w, strict=True) for n, w in decoder.weights.items())
            total = sum(value * weight for pair in pairs for value, weight in pair)
            assert [expected[each.words], total] == pytest.approx([each.score] * 2, abs=1e-3)
            assert each.phrases[0][:2] == (range(len(words)), range(len(each.words)))


def test_many_derivations_of_one_string_do_not_crowd_a_list(tmp_path):
    ini = write_system(tmp_path, [*LEXICON, "b [X] ||| r [X] ||| 0.0001 ||| 0-0", FREE_GLUE])
    edit(ini, "4\n1000", "30\n1000")
    decoder, line = hybrid.Decoder.load(ini), "a " * 25 + "b"
    assert [each.words[-1] for each in decoder.n_best([line], 10)[0]] == ["q", "r"]
    assert {each.words[-1] for each in decoder.n_best([line], 10, distinct=False)[0]} == {"q"}


def test_links_and_rules_of_a_derivation(tmp_path):
    swap = "[X][X] c [X][X] [X] ||| [X][X] r r [X][X] [X] ||| 1 ||| 0-3 1-2 2-0 ||| 9 8 7"
    (best,) = hybrid.decode(write_system(tmp_path, [*LEXICON, swap]), ["d a c b"])
    assert (best.text, sorted(best.links)) == ("d q r r p", [(0, 0), (1, 4), (2, 3), (3, 1)])
    (rule,) = (phrase for phrase in best.phrases if len(phrase.source) == 3)
    assert rule.rule == "X: [X,1] c [X,2] -> X: [X,2] r r [X,1]"
    assert (rule.target, rule.entries[0].line, rule.entries[0].frequency) == (range(1, 5), 3, 7)


@pytest.mark.parametrize(
    ("mode", "texts"),
    [("exclusive", ["z q"]), ("inclusive", ["p q", "z q"]), ("ignore", ["p q"])],
)
def test_offered_translations(tmp_path, mode, texts):
    decoder = hybrid.Decoder.load(write_system(tmp_path, LEXICON), xml_input=mode)
    (found,) = decoder.n_best(['<x translation="z" prob="0.01"> a </x> b'], 5)
    assert [each.text for each in found if each.score > -50] == texts


def test_unknown_words_take_the_labels_of_a_file(tmp_path):
    ini = write_system(tmp_path, [*LEXICON, "a [X][N] [X] ||| [X][N] r [X] ||| 1 ||| 1-0"], "NV")
    assert hybrid.decode(ini, ["a d"])[0].text == "p d"
    write_lines(tmp_path / "labels", ["N 0.9", "V 0.1"])
    (found,) = hybrid.Decoder.load(ini, unknown_lhs="labels").n_best(["a d"], 5)
    assert {each.text for each in found} == {"p d", "d r"}
    assert found[0].features["UnknownWordPenalty0"] == pytest.approx([math.log(0.9)])
    assert hybrid.decode(ini, ["a d 7", ""], drop_unknown=[])[0].text == "p 7"


def test_the_table_limit_goes_by_weights_in_memory_and_by_order_on_disk(tmp_path):
    ini = write_system(tmp_path, ["a [X] ||| z [X] ||| 0.6 ||| 0-0", LEXICON[0]])
    edit(ini, "table-limit=0", "table-limit=1")
    assert [each.text for each in hybrid.Decoder.load(ini).n_best(["a"], 5)[0]] == ["p"]
    put_on_disk(ini)
    assert [each.text for each in hybrid.Decoder.load(ini).n_best(["a"], 5)[0]] == ["z"]


def test_factors_and_two_language_models(tmp_path):
    ini = write_system(tmp_path, ["a|n [X] ||| z|p [X] ||| 1 ||| 0-0", "a|v [X] ||| p|z [X] ||| 1"])
    write_lines(
        tmp_path / "glue",
        (rule.replace("s>", "s>|<s>").replace("</s>|<s>", "</s>|</s>") for rule in glue_rules()),
    )
    edit(ini, "input-factor=0 output-factor=0", "input-factor=0,1 output-factor=0,1")
    edit(ini, "[weight]", "KENLM name=Second factor=1 path=lm.arpa oov-feature=1\n[weight]")
    (best,) = hybrid.decode(ini, ["a|n a|n a|v"], input_factors=[0, 1], output_factors=[1])
    model = ArpaOracle(tmp_path / "lm.arpa")
    assert best.text == "p p z"
    assert best.features["LM"] == pytest.approx([math.log(10) * model.sentence("zzp")])
    assert best.features["Second"] == pytest.approx([math.log(10) * model.sentence("ppz"), 1])


def test_every_line_gets_a_line(tmp_path, cli, capfd, refusal):
    ini = write_system(tmp_path, [*LEXICON, "c [X] ||| r [Unglued] ||| 1 ||| 0-0"])
    write_lines(tmp_path / "in", ["a", "", "c", "b " * 990])
    assert cli("decode", "-f", ini, "-i", tmp_path / "in").split("\n") == [
        "p ",
        "",
        "",
        "q " * 990,
        "",
    ]
    write_lines(tmp_path / "in", ["a", "b " * 999])
    assert "in:2: has 999 words" in refusal("decode", "-f", ini, "-i", tmp_path / "in")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[weight]", "Distortion\n[weight]", "a chart search has no Distortion"),
        ("1 T 1", "0 T 1", "each path is one table"),
        ("Memory name=TM", "OnDisk name=TM", "Misc.dat, which is missing"),
        ("algorithm]\n3", "algorithm]\n8", "search-algorithm 8 is not supported"),
        (
            "path=rules input-factor=0 output-factor=0",
            "path=rules output-factor=0,1",
            "rules:1: 'p' lacks",
        ),
    ],
)
def test_what_a_chart_cannot_run(tmp_path, refusal, old, new, message):
    ini = write_system(tmp_path, LEXICON)
    edit(ini, old, new)
    assert message in refusal("decode", "-f", ini, "-i", tmp_path / "text")


@pytest.mark.parametrize("seed", range(0, 8, 2))
def test_a_filtered_rule_table_translates_alike(tmp_path, seed):
    ini, lines, _ = write_random_system(tmp_path, seed)
    write_lines(tmp_path / "in", [lines[1][0]])
    filtered = hybrid.filter_model(ini, tmp_path / "in", tmp_path / "filtered")
    kept = hybrid.filter_table(tmp_path / "rules", tmp_path / "in", tmp_path / "kept")
    ours, whole = (hybrid.Decoder.load(each).n_best([lines[1][0]], 20) for each in (filtered, ini))
    assert ours == whole and kept.kept < kept.total


def test_a_chart_system_is_not_exported_as_phrases(tmp_path, refusal):
    ini = write_system(tmp_path, LEXICON)
    assert "is a chart system" in refusal("export", "--moses2", ini, "-o", tmp_path / "out")
