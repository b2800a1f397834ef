import random

import pytest

import hybrid
from hybrid.formats.conllu import ROOT, Sentence, Word, parse_conllu, read_conllu
from hybrid.formats.text import write_lines
from hybrid.linguistics.analysis import analyser, clear_labels, tiger_labels
from hybrid.linguistics.analysis.projection import project
from tests.toy_resources import conllu


def is_tree(words):
    def reaches_root(at):
        for _ in words:
            at = at if at == ROOT else words[at].head
        return at == ROOT

    return [word.head for word in words].count(ROOT) == 1 and all(
        map(reaches_root, range(len(words)))
    )


def random_heads(rng, size):
    order = rng.sample(range(size), size)
    heads = {at: rng.choice(order[:place]) if place else ROOT for place, at in enumerate(order)}
    return [heads[at] for at in range(size)]


def arcs(words):
    return " ".join(f"{word.head + 1}:{word.relation}" for word in words)


def test_tokens_are_the_engines_but_unescaped(resources, cli, tmp_path):
    write_lines(tmp_path / "text", ["The dogs, R&D <a|b>.", "", "cat"])
    first, second = parse_conllu(cli("annotate", tmp_path / "text", "-l", "en").split("\n"), "")
    assert [word.form for word in first.words] == [
        *["The", "dogs", ",", "R", "&", "D", "<", "a", "|", "b", ">", "."]
    ]
    assert (first.words[1].lemma, first.words[1].upos, len(second.words)) == ("dog", "NOUN", 1)
    (prepared,) = hybrid.annotate(["dogs|x &amp; <wall/> cat"], "en", tokenized=True)
    assert [word.form for word in prepared.words] == ["dogs", "&", "cat"]


def test_a_language_without_a_model_gets_lemmas(no_resources):
    (sentence,) = hybrid.annotate(["Файловете 12."], "bg")
    assert [(word.base, word.upos) for word in sentence.words] == [
        ("файл", ""),
        ("12", "NUM"),
        (".", "PUNCT"),
    ]


@pytest.mark.parametrize(
    ("language", "message"), [("nl", "hybrid resources get nl"), ("qq", "no analyser knows")]
)
def test_a_missing_model_gives_the_remedy(no_resources, refusal, tmp_path, language, message):
    write_lines(tmp_path / "text", ["x"])
    assert message in refusal("annotate", tmp_path / "text", "-l", language)


def test_processes_give_what_one_gives(resources, monkeypatch):
    lines = [f"The cat sees {number} dogs." for number in range(600)]
    alone = hybrid.annotate(lines, "en", threads=1)
    monkeypatch.setattr(analyser, "_WORTH_A_PROCESS", 100)
    assert hybrid.annotate(lines, "en", threads=2) == alone


def test_udpipe(no_resources, tmp_path):
    udpipe = pytest.importorskip("ufal.udpipe")
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText("\n".join(conllu(*["котки/котка/NOUN/2/nsubj спят/спя/VERB/0/root"] * 40)))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    options = "none", "iterations=2", "iterations=5;hidden_layer=10"
    model = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)
    (tmp_path / "own.udpipe").write_bytes(model)
    hybrid.get_resources(["bg"], folders=[tmp_path / "own.udpipe"], offline=True)
    (found,) = hybrid.annotate(["котки спят"], "bg")
    assert [word.upos for word in found.words] == ["NOUN", "VERB"]
    assert arcs(found.words) == "2:nsubj 0:root"


def test_own_annotation_moves_to_the_engines_tokens(tmp_path):
    words = (
        "1-2/del de/de/ADP/3/case el/el/DET/3/det a@b/a@b/NOUN/0/root do/do/AUX/3/aux "
        "n't/not/PART/4/advmod e/e/X/8/compound -/-/PUNCT/8/punct mail/mail/NOUN/3/obj"
    )
    write_lines(tmp_path / "own", conllu(words))
    (found,) = hybrid.annotate(["del a@b don't e-mail"], "en", conllu=tmp_path / "own")
    assert [token.form for token in found.tokens] == ["del", "a", "@", "b", "don", "'t", "e-mail"]
    assert arcs(found.words) == (
        "3:case 3:det 0:root 3:punct 3:flat 3:aux 6:advmod 10:compound 10:punct 3:obj"
    )


@pytest.mark.parametrize("seed", range(100))
def test_projection_keeps_a_tree(seed):
    rng = random.Random(seed)

    def pieces():
        return "".join(letter + " " * (rng.random() < 0.5) for letter in "abcdefghij").split()

    old, new = pieces(), pieces()
    heads = random_heads(rng, len(old))
    found = project(Sentence([Word(f, head=h) for f, h in zip(old, heads, strict=True)]), new)
    assert [token.form for token in found.tokens] == new
    assert is_tree(found.words)


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("scheme", [clear_labels, tiger_labels])
def test_conversion_keeps_a_tree(scheme, seed):
    rng = random.Random(seed)
    labels = "prep pobj pcomp attr expl conj cc punct compound cj cd nk oc pd pnc sb mo".split()
    words = [
        Word(
            "w",
            rng.choice(["be", "sein", "x"]),
            rng.choice(["ADP", "NOUN", "VERB"]),
            rng.choice(["VAFIN", "VVPP"]),
            head=head,
            relation="root" if head == ROOT else rng.choice(labels),
            entity=rng.choice(["", "I-PERSON"]),
        )
        for head in random_heads(rng, 12)
    ]
    assert is_tree(scheme.to_ud(words))


@pytest.mark.parametrize(
    ("language", "line", "expected"),
    [
        (
            "en",
            "John Smith is in the house and doesn't sleep.",
            "6:nsubj 1:flat 6:cop 6:case 6:det 0:root 10:cc 10:aux 10:advmod 6:conj 6:punct",
        ),
        (
            "de",
            "Er hat in Berlin ein Buch gelesen.",
            "7:nsubj 7:aux 4:case 7:obl 6:det 7:obj 0:root 7:punct",
        ),
    ],
)
def test_real_parses_are_universal(real_resources, language, line, expected):
    (sentence,) = hybrid.annotate([line], language)
    assert arcs(sentence.words) == expected
    assert any(word.entity.startswith("B-") for word in sentence.words)


@pytest.mark.parametrize(("language", "least"), [("en", 0.7), ("de", 0.7)])
def test_converted_parses_agree_with_a_treebank(real_resources, data, language, least):
    gold = read_conllu(data / "ud" / f"{language}_pud-ud-test.conllu.gz")[:100]
    lines = [[word.form for word in sentence.words] for sentence in gold]
    found = analyser.Analyser.find(language).analyse(lines, "dependencies")
    ours, theirs = (
        [(word.head, word.relation.partition(":")[0]) for each in side for word in each.words]
        for side in (found, gold)
    )
    assert sum(map(tuple.__eq__, ours, theirs, strict=True)) / len(ours) > least
