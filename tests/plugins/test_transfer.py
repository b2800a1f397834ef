import json
import random
import shutil

import pytest

import hybrid
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.formats.conllu import ROOT, Sentence, Word, format_conllu, parse_conllu
from hybrid.formats.text import read_lines, write_lines
from hybrid.plugins.annotation import typed_words
from tests.toy import write_experiment
from tests.toy_grammar import english, spanish, text_of, write_parsed
from tests.toy_trees import random_tree

CAT = "cat", False


@pytest.fixture(scope="module")
def trained(grammar, tmp_path_factory):
    folder = tmp_path_factory.mktemp("transfer") / "my model"
    return hybrid.train_transfer(grammar / "train", "en", "es", folder, alignment=grammar / "links")


@pytest.fixture
def translate(trained, tmp_path):
    def run(*sentences, **options):
        text = write_parsed(tmp_path / "in.en", sentences)
        system = hybrid.load_transfer(trained, **options)
        return system.translate(read_lines(text), conllu=tmp_path / "in.en.conllu")

    return run


def test_new_sentences_are_translated_exactly(trained, grammar, cli):
    wanted = (grammar / "test.es").read_text("utf-8")
    assert cli("transfer", "translate", trained, "-i", grammar / "test.en") == wanted
    assert cli("translate", trained, "-i", grammar / "test.en") == wanted


def test_sentences_are_generated_from_their_own_trees(trained, grammar, cli):
    printed = cli("transfer", "regenerate", trained, "-i", grammar / "test.es")
    assert printed == (grammar / "test.es").read_text("utf-8")


def test_context_chooses_the_lemma_and_the_formeme(translate):
    assert translate(
        *(english(CAT, verb, ("key",)) for verb in ("press", "want")),
        english(CAT, "watch", ("dog",)),
    ) == [
        "El gato pulsa la tecla.",
        "El gato desea la clave.",
        "El gato mira al perro.",
    ]


def test_a_form_that_training_lacks_is_inflected(translate, grammar):
    assert "libros" not in (grammar / "train.es").read_text("utf-8")
    assert translate(english(CAT, "want", ("book", True, "red"))) == [
        "El gato desea los libros rojos."
    ]


def test_an_unknown_word_is_copied(translate):
    assert translate(english(CAT, "want", ("zebra", True)))[0].endswith(" zebras.")


def test_a_dictionary_is_inflected_and_a_gazetteer_is_not(translate, tmp_path):
    write_lines(tmp_path / "terms.tsv", ["zebra\tcebra", "red car\tbólido de carreras"])
    sentences = english(CAT, "want", ("zebra", True)), english(CAT, "want", ("car", True, "red"))
    first, second = translate(*sentences, dictionary=tmp_path / "terms.tsv")
    assert (first.split()[-1], second.split()[-3:]) == ("cebras.", ["bólidos", "de", "carreras."])
    write_lines(tmp_path / "names.tsv", ["red cars\tI+D  Rojo"])
    assert translate(sentences[1], gazetteer=tmp_path / "names.tsv")[0].endswith(" I+D Rojo.")


def test_a_model_keeps_its_terms(grammar, tmp_path, cli):
    write_lines(tmp_path / "terms.tsv", ["cat\tminino"])
    corpus = grammar / "train", "-s", "en", "-t", "es", "--alignment", grammar / "links"
    cli("transfer", "train", *corpus, "-o", tmp_path / "m", "--dictionary", tmp_path / "terms.tsv")
    (tmp_path / "terms.tsv").unlink()
    text = write_parsed(tmp_path / "in.en", [english(CAT, "want", ("dog",))])
    assert cli("transfer", "translate", tmp_path / "m", "-i", text) == "El minino desea el perro.\n"


@pytest.mark.parametrize(
    "literal",
    [
        "https://example.org/cat/dog?key=1&red=2#car",
        r"C:\cat\dog.txt",
        "/usr/dog/key",
        "%(cat)s",
        "%1$s",
        "{0}",
        "`red cat`",
        "press_key(cat)",
        "Ctrl+Alt+Key",
        "Table > Red Cat > New",
        "cat@dog.org",
    ],
)
def test_what_is_not_language_passes_untouched(trained, tmp_path, literal):
    line = f"The cat wants {literal}."
    *start, _, _, stop = english(CAT, "want", ("dog",)).words
    forms = typed_words(tokenizer_for("en").tokenize(literal))
    words = [*start, *(Word(form, form, "NOUN", head=2, relation="obj") for form in forms), stop]
    write_lines(tmp_path / "in.conllu", format_conllu([Sentence(words)], [line]))
    (output,) = hybrid.load_transfer(trained).translate([line], conllu=tmp_path / "in.conllu")
    assert output.startswith("El gato desea ") and output.endswith(f" {literal}.")


def test_show_sets_the_trees_side_by_side(trained, tmp_path, cli):
    text = write_parsed(tmp_path / "in.en", [english(CAT, "watch", ("house", True))])
    rows = [
        " ".join(row.split()) for row in cli("transfer", "show", trained, "-i", text).split("\n")
    ]
    assert rows[2] == "house n:obj Number=Plur article=def => casa n:a+obj Number=Plur article=def"
    assert rows[4] == "El gato mira a las casas."


@pytest.mark.parametrize("seed", range(5))
def test_any_tree_gives_one_line_with_all_its_unknown_words(trained, tmp_path, seed):
    """Some have cycles, or no root."""
    rng = random.Random(seed)
    sentences = parse_conllu([row for at in range(20) for row in random_tree(20 * seed + at)], "")
    for words, _ in sentences[:5]:
        words[0] = words[0]._replace(head=rng.randrange(len(words)))
    wide = [
        Word(f"w{at}", "w", "NOUN", head=0 if at else ROOT, relation="conj") for at in range(300)
    ]
    sentences += [Sentence([]), Sentence(wide)]
    text = write_parsed(tmp_path / "in.en", sentences)
    outputs = hybrid.load_transfer(trained).translate(read_lines(text), conllu=f"{text}.conllu")
    for sentence, output in zip(sentences, outputs, strict=True):
        wanted = {word.form for word in sentence.words if word.upos in ("NOUN", "VERB", "ADJ")}
        assert wanted <= set(output.lower().split())
    assert outputs[-2] == ""


def test_lexical_choice_translates_unknown_words(translate, resources):
    sentence = english(CAT, "want", ("hound",))
    assert translate(sentence)[0].endswith(" hound.")
    assert translate(sentence, lexical_choice="first")[0].endswith(" can.")
    for method in "frequent", "triples", "tree":
        assert translate(sentence, lexical_choice=method) == ["El gato desea el perro."]


def test_lexical_choice_may_replace_every_word(translate, resources):
    sentence = english(("dog", False), "want", ("house",))
    assert translate(sentence, lexical_choice="first") == ["El perro desea la casa."]
    options = {"lexical_choice": "first", "lexical_choice_for": "all"}
    assert translate(sentence, **options)[0].endswith(" can desea la casa.")


def test_a_round_trip_goes_by_way_of_synsets(trained, resources, tmp_path, cli):
    text = write_parsed(tmp_path / "in.es", [spanish(("dog", False), "want", ("house",))])
    command = "transfer", "regenerate", trained, "-i", text, "--lexical-choice"
    assert cli(*command, "first").endswith(" can desea la casa.\n")
    assert cli(*command, "tree") == "El perro desea la casa.\n"


def test_an_experiment_has_it_alone_and_in_chimera(grammar, tmp_path, cli):
    systems = "[systems.deep]\ntransfer = {}\n[systems.both]\ntune = false\nplugins.chimera = {}"
    results = hybrid.run(write_experiment(tmp_path, grammar, systems), tmp_path / "out")
    assert results["systems"]["deep"]["bleu"] == pytest.approx(100)
    names = [step["name"] for step in results["steps"]]
    assert names.count("train transfer") == 1
    model = shutil.move(tmp_path / "out/systems/both", tmp_path / "moved")
    text = write_parsed(tmp_path / "new.en", [english(CAT, "want", ("book", True))])
    assert "libros" in cli("translate", model, "-i", text)  # only the transfer system has that form


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("transfer = {}\nlm_order = 3", "has no decoder; remove 'lm_order'"),
        ("transfer = { menu = 'keep' }", "did you mean 'menus'"),
        ("transfer = { dictionary = 'none.tsv' }", "none.tsv: no such file"),
    ],
)
def test_bad_options_are_refused_before_any_work(grammar, tmp_path, refusal, keys, message):
    experiment = write_experiment(tmp_path, grammar, f"[systems.deep]\n{keys}")
    assert message in refusal("run", experiment, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_text_without_a_parser_or_heads_is_refused(trained, tmp_path, refusal, no_resources):
    write_lines(tmp_path / "in.en", ["The cat."])
    assert "hybrid resources get en" in refusal(
        "transfer", "translate", trained, "-i", tmp_path / "in.en"
    )
    write_parsed(tmp_path / "in.en", [Sentence([Word("cat", "cat", "NOUN")])])
    assert "has no heads" in refusal("transfer", "translate", trained, "-i", tmp_path / "in.en")


def test_a_damaged_or_newer_model_is_refused(trained, grammar, tmp_path, refusal):
    model = shutil.copytree(trained, tmp_path / "model")
    command = "transfer", "translate", model, "-i", grammar / "test.en"
    content = (model / "transfer.npz").read_bytes()
    middle = len(content) // 2
    for damaged in (
        b"",
        content[:middle],
        content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :],
    ):
        (model / "transfer.npz").write_bytes(damaged)
        assert "is damaged" in refusal(*command)
    (model / "transfer.json").write_text(json.dumps({"format": 2}))
    assert "upgrade hybrid" in refusal(*command)
    assert "hybrid transfer train" in refusal(
        "transfer", "translate", tmp_path, "-i", grammar / "test.en"
    )


def test_two_sentences_train(tmp_path):
    plans = [(CAT, "want", ("dog", False)), (CAT, "press", ("key", True))]
    write_parsed(tmp_path / "two.en", [english(*plan) for plan in plans])
    write_parsed(tmp_path / "two.es", [spanish(*plan) for plan in plans])
    write_lines(tmp_path / "links", ["0-0 1-1 2-2 3-3 4-4 5-5"] * 2)
    model = hybrid.train_transfer(
        tmp_path / "two", "en", "es", tmp_path / "m", alignment=tmp_path / "links"
    )
    output = hybrid.translate(
        model, read_lines(tmp_path / "two.en"), conllu=tmp_path / "two.en.conllu"
    )
    assert "gato" in output[0] and "perro" in output[0] and len(output) == 2


def test_raw_text_goes_through_the_parser(trained, real_resources):
    lines = [
        "The old dog wants the house. The cats want the car.",
        "",
        text_of(english(CAT, "want", ("key",))),
    ]
    assert hybrid.translate(trained, lines) == [
        "El perro viejo desea la casa. Los gatos desean el coche.",
        "",
        "El gato desea la clave.",
    ]
