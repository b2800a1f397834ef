import random
import shutil

import pytest
from delphin import dmrs, mrs
from delphin.codecs import simplemrs

import hybrid
from hybrid.formats.conllu import parse_conllu
from hybrid.formats.morphological_lexicon import read_lexicon
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.toml_file import read_toml
from hybrid.linguistics.postediting.editing import Editor, Knowledge
from hybrid.linguistics.postediting.lexicon import Lexicon
from hybrid.linguistics.postediting.projection import PhraseLink, Token, anchors_of
from hybrid.linguistics.postediting.rule_file import RuleSet, built_in_rules
from hybrid.plugins.postedit.source import Semantics
from tests.toy import write_experiment
from tests.toy_grammar import english, write_parsed
from tests.toy_resources import conllu
from tests.toy_trees import random_tree

OPEN_THE_NEW_TABLE = (
    "Open/open/VERB/0/root/VerbForm=Inf the/the/DET/4/det/Definite=Def new/new/ADJ/4/amod "
    "table/table/NOUN/1/obj/Number=Sing ././PUNCT/1/punct"
)
MAIL_SETTINGS = "mail/mail/NOUN/2/compound settings/setting/NOUN/0/root/Number=Plur"


def edited(language, source, target, words="", fluency=lambda words: 0, rules=None):
    """`target` has each word with the source word that it is linked to, as in casa:1."""
    rules = RuleSet.parse(rules or read_toml(built_in_rules(language)), "rules")
    lexicon = Lexicon(rules.words, rules.paradigms, words.split().__contains__)
    (sentence,) = parse_conllu(conllu(source), "")
    semantics = Semantics.of(" ".join(word.form for word in sentence.words), sentence, "en")
    pieces = (word.partition(":") for word in target.split())
    tokens = [Token(form, set(map(int, at))) for form, _, at in pieces]
    whole = [PhraseLink(range(len(semantics.spans)), range(len(tokens)))]
    anchors = anchors_of(semantics.predications, tokens, whole, rules.parts, lexicon)
    knowledge = Knowledge(lexicon, lambda form: "", fluency)
    editor = Editor(tokens, semantics.predications, anchors, semantics.texts, knowledge)
    list(editor.apply(rules.rules))
    return " ".join(token.form for token in editor.tokens)


BULGARIAN = (
    "отваря отварям отваряте отваряйте отваряне нов нова ново нови новия новата новото новите "
    "таблица таблицата таблици таблиците поща пощата пощи настройка настройката настройки"
)
SPANISH = (
    "abrir abre abren abro abra nuevo nueva nuevos nuevas mesa mesas correo correos ajuste ajustes"
)


@pytest.mark.parametrize(
    ("language", "source", "target", "words", "wanted"),
    [
        (
            "bg",
            OPEN_THE_NEW_TABLE,
            "отваряне:0 на нов:2 таблица:3 .:4",
            BULGARIAN,
            "отваряйте новата таблица .",
        ),
        ("bg", MAIL_SETTINGS, "поща:0 настройки:1", BULGARIAN, "настройки на поща"),
        (
            "es",
            OPEN_THE_NEW_TABLE,
            "abrir:0 la:1 mesa:3 nuevo:2 .:4",
            SPANISH,
            "abra la mesa nueva .",
        ),
        ("es", MAIL_SETTINGS, "correo:0 ajustes:1", SPANISH, "ajustes de correo"),
        (
            "nl",
            OPEN_THE_NEW_TABLE,
            "openen:0 de:1 nieuw:2 tabel:3",
            "openen opent open nieuw nieuwe",
            "open de nieuwe tabel",
        ),
        (
            "en",
            "файла/файл/NOUN/0/root/Definite=Def|Number=Sing",
            "file:0",
            "file files",
            "the file",
        ),
    ],
)
def test_the_built_in_rules_correct(language, source, target, words, wanted):
    assert edited(language, source, target, words) == wanted
    assert edited(language, source, wanted, words) == wanted


def test_tags_link_a_word_that_the_decoder_left_unlinked():
    assert edited("es", MAIL_SETTINGS, "correo ajustes:1", SPANISH) == "ajustes de correo"
    assert edited("es", MAIL_SETTINGS, "para ajustes:1", SPANISH) == "para ajustes"


def test_a_heading_is_no_command():
    heading = OPEN_THE_NEW_TABLE.rpartition(" ")[0]
    assert edited("es", heading, "abrir:0 la:1 mesa:3 nueva:2", SPANISH) == "abrir la mesa nueva"


def test_the_language_model_may_forbid_a_rule():
    output = edited(
        "bg", MAIL_SETTINGS, "поща:0 настройки:1", BULGARIAN, lambda words: -5 * len(words)
    )
    assert output == "поща настройки"


def test_a_rule_applies_whole_or_not_at_all():
    rules = {
        "rules": [{"name": "x", "match": "compound", "do": ["delete ARG1", "inflect ARG2 Plur"]}]
    }
    assert edited("es", MAIL_SETTINGS, "a:0 b:1", rules=rules) == "a b"


def test_a_lexicon_file_states_forms(tmp_path):
    write_lines(tmp_path / "forms.tsv", ["luz\tluz\tN;SG", "", "luz\tluces\tN;PL"])
    write_lines(
        tmp_path / "forms.conllu",
        conllu("luz/luz/NOUN/0/root/Number=Sing Luces/luz/NOUN/1/conj/Number=Plur"),
    )
    for name in "forms.tsv", "forms.conllu":
        lexicon = Lexicon(read_lexicon(tmp_path / name), [], lambda form: 0)
        assert lexicon.inflected(lexicon.analyses("luz"), frozenset(["Plur"])) == "luces"


@pytest.fixture(scope="module")
def system(grammar, tmp_path_factory):
    folder = tmp_path_factory.mktemp("postedit")
    systems = "[systems.edited]\npreset = 'moses'\ntune = false\nplugins.postedit = {}"
    hybrid.run(write_experiment(folder, grammar, systems), folder / "out")
    return folder / "out/systems/edited"


def test_a_model_edits_its_output_by_rules_that_can_be_changed(system, tmp_path, cli):
    model = shutil.copytree(system, tmp_path / "model")
    text = write_parsed(tmp_path / "in.en", [english(("cat", False), "want", ("book", True))])
    assert cli("translate", model, "-i", text).endswith(
        " libro.\n"
    )  # unknown, but its lemma is not
    rule = ["[[rules]]", "name = 'mine'", "match = '_want_v'", "do = 'insert ARG1 after <&>'"]
    write_lines(model / "postedit.toml", rule)
    assert cli("translate", model, "-i", text).startswith("El gato <&> desea")


def test_structures_are_projected_onto_the_translation(system, tmp_path, cli):
    text = write_parsed(tmp_path / "in.en", [english(("cat", False, "red"), "want", ("dog",))])
    for how, wanted in (("-l", "en"), "red"), (("--model", system), "rojo"):
        (found,) = simplemrs.loads(cli("rmrs", text, *how))
        by_name = {each.predicate: each for each in found.rels}
        assert found.surface[by_name["_red_a"].cfrom : by_name["_red_a"].cto] == wanted
        assert (
            by_name["_want_v"].args["ARG1"]
            == by_name["_cat_n"].iv
            == by_name["_red_a"].args["ARG1"]
        )


@pytest.mark.parametrize("seed", range(30))
def test_pydelphin_finds_any_structure_well_formed(tmp_path, seed):
    (sentence,) = parse_conllu(random_tree(seed), "")
    odd = random.Random(seed).choice(['a"b', "a\\b", "<x:1>", "[", "a_b", "é"])
    sentence.words[0] = sentence.words[0]._replace(form=odd, lemma=odd)
    text = write_parsed(tmp_path / "in.en", [sentence])
    (found,) = simplemrs.loads(*hybrid.rmrs(read_lines(text), "en", conllu=f"{text}.conllu"))
    assert mrs.is_well_formed(found)
    assert len(dmrs.from_mrs(found).nodes) == len(found.rels)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (
            "do = 'move ARG1 behind self'",
            "rule 1 (x): cannot read the action 'move ARG1 behind self'; write move",
        ),
        ("do = 'delete self'\nwhen = 'self wrod=a'", "did you mean 'word'"),
        ("do = 'delete self'\nwhen = 'head word=a'", "'head' names no word"),
        ("does = 'delete self'", "did you mean 'do'"),
    ],
)
def test_a_bad_rule_is_refused_before_any_work(grammar, tmp_path, refusal, rule, message):
    write_lines(tmp_path / "mine.toml", ["[[rules]]", "name = 'x'", "match = '*'", rule])
    experiment = write_experiment(
        tmp_path, grammar, "[systems.x]\nplugins.postedit.rules = 'mine.toml'"
    )
    assert message in refusal("run", experiment, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()
