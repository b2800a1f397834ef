import csv
import json

import pytest
import sacrebleu
from sacrebleu.significance import PairedTest

import hybrid
from hybrid.formats.text import read_lines, write_lines


@pytest.fixture
def files(corpus, tmp_path):
    reference = ["", "<script>alert(1)</script> x", *read_lines(corpus / "test.es")]
    texts = {
        "ref": reference,
        "poor": [" ".join(line.split()[::2]) for line in reference],
        "good": [line.replace("gato", "perro") for line in reference],
    }
    for name, lines in texts.items():
        write_lines(tmp_path / name, lines)
    return tmp_path


def test_scores_are_sacrebleus_and_systems_are_tested_against_the_first(files, cli):
    printed = cli("evaluate", files / "ref", "-i", files / "poor", files / "good", "--json")
    systems = json.loads(printed)["systems"]
    output, references = read_lines(files / "good"), [read_lines(files / "ref")]
    for key in "bleu", "chrf", "ter":
        expected = getattr(sacrebleu, f"corpus_{key}")(output, references).score
        assert systems["good"][key] == pytest.approx(expected)
        assert hybrid.evaluate(files / "ref", files / "good").systems["good"][key] == pytest.approx(
            expected
        )
    assert systems["poor"]["p_value"] is None
    assert systems["good"]["p_value"] < 0.01


def test_equal_systems_do_not_differ_significantly(files):
    systems = hybrid.evaluate(files / "ref", [files / "good"] * 2).systems
    assert [system["p_value"] for system in systems.values()] == [None, 1.0]


def test_several_references_and_the_target_language_count(files):
    scores = hybrid.evaluate([files / "ref", files / "good"], files / "good", target="zh_CN")
    assert scores.systems["good"]["bleu"] == pytest.approx(100)
    assert "nrefs:2" in scores.signatures["bleu"] and "tok:zh" in scores.signatures["bleu"]


def test_unequal_lengths_are_refused(files, refusal):
    write_lines(files / "short", ["one"])
    message = refusal("evaluate", files / "ref", "-i", files / "short")
    assert "short has 1 lines" in message and "ref has 32" in message


@pytest.mark.parametrize(("ours", "theirs"), [("bootstrap", "bs"), ("randomization", "ar")])
def test_p_values_and_intervals_are_sacrebleus(files, ours, theirs):
    reference = read_lines(files / "ref")
    outputs = {word: [line.replace(word, "x") for line in reference] for word in ("gato", "perro")}
    for name, lines in outputs.items():
        write_lines(files / name, lines)
    metrics = {"bleu": sacrebleu.BLEU(), "chrf": sacrebleu.CHRF()}
    _, expected = PairedTest(list(outputs.items()), metrics, [reference], theirs, 1000, 1000)()
    settings = {"metrics": list(metrics), "significance": ours, "resamples": 1000}
    found = hybrid.evaluate(files / "ref", [files / name for name in outputs], **settings)
    for key, label in ("bleu", "BLEU"), ("chrf", "chrF2"):
        row, wanted = found.systems["perro"], expected[label][1]
        assert 0.01 < row["p_values"][key] == pytest.approx(wanted.p_value, abs=0.02)
        low, high = row["intervals"][key]
        assert (high - low) / 2 == pytest.approx(wanted.ci, rel=0.2 if theirs == "ar" else 1e-3)


def test_ranks_and_clusters(files):
    systems = hybrid.evaluate(
        files / "ref", [files / n for n in ("poor", "good", "good", "ref")]
    ).systems
    assert [(row["rank"], row["cluster"]) for row in systems.values()] == [
        ([4, 4], 3),
        ([2, 3], 2),
        ([2, 3], 2),
        ([1, 1], 1),
    ]


def test_runs_give_a_mean_and_a_spread(files, cli):
    runs = f"mixed={files / 'good'},{files / 'poor'}"
    printed = cli("evaluate", files / "ref", "-i", files / "good", files / "poor", runs, "--json")
    good, poor, mixed = json.loads(printed)["systems"].values()
    assert mixed["runs"]["bleu"] == [good["bleu"], poor["bleu"]]
    assert mixed["bleu"] == pytest.approx((good["bleu"] + poor["bleu"]) / 2)
    assert mixed["spread"]["bleu"] == pytest.approx((good["bleu"] - poor["bleu"]) / 2**0.5)
    low, high = mixed["intervals"]["bleu"]
    assert high - low > mixed["spread"]["bleu"]


def test_scores_by_part(files):
    size = len(read_lines(files / "ref"))
    write_lines(
        files / "docs", [f"{'news' if at < 9 else 'chat'}\td{at % 3}" for at in range(size)]
    )
    by = ["segment", "document", "domain"]
    parts = hybrid.evaluate(files / "ref", files / "good", documents=files / "docs", by=by).parts
    output, reference = read_lines(files / "good"), read_lines(files / "ref")
    assert [row["bleu"] for row in parts["segment"]] == pytest.approx(
        [sacrebleu.sentence_bleu(o, [r]).score for o, r in zip(output, reference, strict=True)]
    )
    assert [(row["domain"], row["segments"]) for row in parts["domain"]] == [
        ("news", 9),
        ("chat", 23),
    ]
    expected = sacrebleu.corpus_chrf(output[1::3], [reference[1::3]]).score
    assert parts["document"][1]["chrf"] == pytest.approx(expected)


def test_text_stays_text_in_every_table(tmp_path, cli):
    lines = ["=1+1", "-2 @x", r"<script> 5% of a_b & \input{x} | [y]"]
    write_lines(tmp_path / "ref", lines)
    write_lines(tmp_path / "=hyp", lines)
    arguments = "evaluate", tmp_path / "ref", "-i", tmp_path / "=hyp", "--by", "segment", "--format"
    rows = list(csv.reader(cli(*arguments, "csv").splitlines()))
    assert [row[-1] for row in rows[1:]] == ["'=1+1", "'-2 @x", lines[2]]
    assert rows[1][1] == "'=hyp"
    latex = r"\textless{}script\textgreater{} 5\% of a\_b \& \textbackslash{}input\{x\}"
    assert latex in cli(*arguments, "latex")
    assert r"\<script\> 5% of a\_b \& \\input{x} \| \[y\] |" in cli(*arguments, "markdown")


@pytest.mark.parametrize(
    ("reference", "output", "is_noticed"),
    [
        ("Hello, world.", "Hello , world .", True),
        ("It's here", "It &apos;s here", True),
        ("Hello, world.", "Hello, world.", False),
        ("Hello , world .", "Hello , world .", False),
        ("Ça va ? Oui.", "Ça va ? Oui : bien.", False),
    ],
)
def test_tokenised_output_is_noticed_in_one_line(tmp_path, reference, output, is_noticed):
    write_lines(tmp_path / "ref", [reference])
    write_lines(tmp_path / "hyp", [output])
    assert bool(hybrid.evaluate(tmp_path / "ref", tmp_path / "hyp").warnings) == is_noticed


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-m blue", "did you mean 'bleu'"),
        ("-m unknown-rate", "give --source"),
        ("--by domain", "give a file of them with --domains"),
        ("--tokenize 13b", "did you mean '13a'"),
        ("--resamples 0", "resamples is 0"),
        ("--test-set wmt2022", "did you mean 'wmt22'"),
        ("--test-set wmt22", "needs --language-pair"),
    ],
)
def test_bad_settings_are_refused(files, refusal, flags, message):
    assert message in refusal("evaluate", files / "ref", "-i", files / "good", *flags.split())


def test_the_official_scores_of_wmt22(data):
    folder, name = data / "wmt22-scores", "generaltest2022.en-de.{}.de"
    rows = [line.split("\t") for line in read_lines(folder / "automatic-scores.en-de.tsv")[1:]]
    official = {(row[1], row[4]): float(row[5]) for row in rows}
    outputs = {path.name.split(".")[3]: path for path in folder.glob(name.format("hyp.*"))}
    assert len(outputs) == 4
    for label, letters in ("A", "A"), ("B", "B"), ("all", "AB"):
        references = [folder / name.format(f"ref.{letter}") for letter in letters]
        for system, row in hybrid.evaluate(
            references, outputs, metrics=["bleu", "chrf"]
        ).systems.items():
            for key in "bleu", "chrf":
                assert f"{row[key]:.2f}" == f"{official[system, f'{key}-{label}']:.2f}"


def test_a_blank_reference_line_is_scored(tmp_path):
    (tmp_path / "ref").write_text("a b c d e\n\n", "utf-8")
    (tmp_path / "hyp").write_text("a b c d e\nf g h i j\n", "utf-8")
    (scores,) = hybrid.evaluate([tmp_path / "ref"], [tmp_path / "hyp"]).systems.values()
    assert scores["bleu"] == pytest.approx(50)  # half of the n-grams of each order
