import math
import random
from itertools import permutations, product

import numpy as np
import pytest

from hybrid.core.sentences import Sentences
from hybrid.engine.lm.estimate import estimate
from hybrid.engine.lm.model import LanguageModel
from hybrid.formats.conllu import ROOT, parse_conllu
from hybrid.formats.probing_builder import build_probing
from hybrid.linguistics.transfer.analysis import analyse
from hybrid.linguistics.transfer.drafts import Weights
from hybrid.linguistics.transfer.forest import Forest
from hybrid.linguistics.transfer.generation import Lattice, Option
from hybrid.linguistics.transfer.language import language_named
from hybrid.linguistics.transfer.maxent import Candidates, Maxent
from hybrid.linguistics.transfer.morphology import Morphology
from hybrid.linguistics.transfer.ordering import Units
from hybrid.linguistics.transfer.projection import Pair, project
from hybrid.linguistics.transfer.protection import protected_spans
from hybrid.linguistics.transfer.segmenting import Segmenter, joined
from hybrid.linguistics.transfer.tree import WORD, Node, Written, abstracted
from hybrid.linguistics.transfer.tree_model import tree_viterbi
from hybrid.plugins.transfer.search import realise
from tests.toy_resources import conllu


def deep(language, text, counts=None):
    (sentence,) = parse_conllu(conllu(text), "")
    segmenter = Segmenter(language_named(language), counts or {})
    return analyse(segmenter.segment(sentence).words, segmenter.language)


def test_function_words_fold_into_content_words():
    tree = deep(
        "en",
        "Files/file/NOUN/5/nsubj:pass/Number=Plur can/can/AUX/5/aux/VerbForm=Fin "
        "not/not/PART/5/advmod be/be/AUX/5/aux:pass saved/save/VERB/0/root/VerbForm=Part "
        ",/,/PUNCT/5/punct because/because/ADP/10/case of/of/ADP/7/fixed "
        "the/the/DET/10/det/Definite=Def "
        "iCloud/iCloud/PROPN/5/obl",
    )
    assert [(node.lemma, node.formeme, node.head) for node in tree] == [
        ("file", "n:nsubj:pass", 1),
        ("save", "v:root", ROOT),
        ("iCloud", "n:because_of+obl", 1),
    ]
    assert tree[1].folded == {
        "auxiliary": "can|v|VerbForm=Fin",
        "negation": "not",
        "auxiliaries": "be",
    }
    assert (tree[2].folded["article"], tree[2].folded["comma_before"]) == ("def|det", ",")
    assert all(not node.written and "comma_before" not in node.folded for node in abstracted(tree))


def test_agreement_is_no_grammateme_and_a_contraction_is_two_words():
    noun, adjective = deep(
        "es",
        "del/del/ADP/2/case gato/gato/NOUN/0/root/Gender=Masc|Number=Sing "
        "rojo/rojo/ADJ/2/amod/Gender=Masc|Number=Sing",
    )
    assert (noun.formeme, noun.grammatemes, noun.folded["article"]) == (
        "n:de+root",
        "n|Number=Sing",
        "def|det",
    )
    assert adjective.grammatemes == "adj"


def test_a_particle_belongs_to_its_verb():
    (verb,) = deep("nl", "sluit/sluiten/VERB/0/root af/af/ADP/1/compound:prt")
    assert (verb.lemma, verb.written[WORD].form) == ("afsluiten", "sluit af")


@pytest.mark.parametrize(
    ("word", "formeme"), [("Schermknop", "n:~+compound"), ("USB-knop", "n:~-+compound")]
)
def test_a_rare_compound_is_split_and_joined_again(word, formeme):
    counts = {"scherm": 30, "knop": 30}
    (sentence,) = parse_conllu(conllu(f"{word}/{word}/NOUN/0/root"), "")
    words = Segmenter(language_named("nl"), counts).segment(sentence).words
    assert joined([each.form for each in words], {}) == [word]
    modifier, head = analyse(words, language_named("nl"))
    assert (modifier.formeme, modifier.head, head.lemma) == (formeme, 1, "knop")
    assert len(deep("nl", f"{word}/{word}/NOUN/0/root", counts | {word.lower(): 25})) == 1


def test_one_word_may_become_several_and_none_is_lost():
    source = deep("en", "click/click/VERB/0/root it/it/PRON/1/obj")
    target = deep(
        "es", "haga/hacer/VERB/0/root clic/clic/NOUN/1/obj en/en/ADP/4/case él/él/PRON/2/nmod"
    )
    ((verb, pronoun),) = project([Pair.linked(source, target, [(0, 0), (0, 1), (1, 3)], [])])
    assert (verb.lemma, verb.folded, pronoun.formeme) == ("hacer", {"trail": "clic"}, "pron:en+obj")


def test_unseen_forms_come_by_analogy():
    pairs = (
        ("werken", "gewerkt"),
        ("maken", "gemaakt"),
        ("merken", "gemerkt"),
        ("danken", "gedankt"),
        ("zinken", "gezinkt"),
    )
    nodes = [
        Node(lemma, "root", grammatemes="part", written={WORD: Written(form, 0)})
        for lemma, form in pairs
    ]
    forms = Morphology.learn(nodes, {}).forms("linken", "part")
    assert max(forms, key=lambda form: form.analogy).text == "gelinkt"


def test_the_classifier_learns_a_conjunction():
    rng = np.random.default_rng(0)
    columns = {name: rng.integers(2, size=2000).astype(np.uint32) for name in "ab"}
    candidates = Candidates(
        np.arange(0, 4001, 2), np.tile(np.uint32([[5], [9]]), (2000, 1)), np.zeros(4000)
    )
    right = np.arange(0, 4000, 2) + (columns["a"] ^ columns["b"])
    for templates, lowest, highest in (["a b"], 0.95, 1), (["a", "b"], 0.4, 0.6):
        chances = Maxent.fit(templates, columns.get, candidates, right).chances(
            columns.get, candidates
        )
        assert lowest < chances[right].mean() < highest
        assert chances.reshape(-1, 2).sum(axis=1) == pytest.approx(1)


def random_nodes(rng, size):
    return [Node(f"w{at}", "dep", rng.randrange(at) if at else ROOT) for at in range(size)]


@pytest.mark.parametrize("seed", range(20))
def test_tree_viterbi_matches_trying_every_labelling(seed):
    nodes, numbers = random_nodes(random.Random(seed), 4), np.random.default_rng(seed)
    emissions, edges = numbers.normal(size=(4, 3)), numbers.normal(size=(4, 3, 3, 2))
    best = np.full((4, 3, 2), -np.inf)
    for states in product(product(range(3), range(2)), repeat=4):
        score = sum(
            emissions[at, lemma] + edges[at, states[node.head][0] if at else 0, lemma, marker]
            for at, (node, (lemma, marker)) in enumerate(zip(nodes, states, strict=True))
        )
        for at, state in enumerate(states):
            best[at][state] = max(best[at][state], score)
    assert tree_viterbi(Forest([nodes]), emissions, edges) == pytest.approx(best - best.max())


@pytest.mark.parametrize("seed", range(20))
def test_the_search_matches_trying_every_text(seed):
    """These lattices are too small for the beam to prune."""
    rng, weights = random.Random(seed), Weights()
    lines = [" ".join(rng.choices("abcd", k=6)) for _ in range(40)]
    model = LanguageModel(build_probing(estimate(Sentences.encode(lines), 4)))
    forest = Forest([random_nodes(rng, 3)])
    units = Units.of(forest, [{}] * 3)
    options = [
        [
            Option(" ".join(rng.choices("abcdx", k=rng.randrange(3))), -rng.random())
            for _ in range(2)
        ]
        * (child < 0)
        for child in units.children.tolist()
    ]
    pairs = list(zip(*(each.tolist() for each in units.pairs()), strict=True))
    costs = np.array([rng.sample([0, -rng.random()], 2) for _ in pairs])

    def texts(unit):
        if (node := units.children[unit]) < 0:
            yield from ((option.words.split(), option.score) for option in options[unit])
        else:
            yield from arrangements(node)

    def arrangements(node):
        for order in permutations(range(units.offsets[node], units.offsets[node + 1])):
            cost = sum(
                costs[at, int(order.index(a) > order.index(b))]
                for at, (a, b) in enumerate(pairs)
                if a in order
            )
            for parts in product(*map(texts, order)):
                yield (
                    [word for own, _ in parts for word in own],
                    cost + sum(score for _, score in parts),
                )

    totals = {}
    for words, score in arrangements(0):
        fluency = weights.language_model * math.log(10) * model.score([" ".join(words)])[0]
        total = score + fluency + weights.word * len(words)
        totals[tuple(words)] = max(total, totals.get(tuple(words), total))
    no_commas = [[[("", 0.0)]] * 3] * 2
    (found,) = realise(Lattice(forest, units, options, costs, no_commas), model, weights)
    assert totals[tuple(found)] == pytest.approx(max(totals.values()), abs=1e-4)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Open Tools > Page Setup and wait .", ["Tools > Page Setup"]),
        ("Go to File > save as > PDF now", ["File > save as > PDF"]),
        ("if n > 3 , use the file(s) , and/or 100% of it", []),
        ("a well-known e-mail - yes", []),
        ("see www.a.org/b. Or <b>this</b> --force", ["www.a.org/b.", "<b>this</b>", "--force"]),
    ],
)
def test_protected_text_is_found_in_whole_tokens(line, wanted):
    assert [
        line[each.start : each.end] for each in protected_spans(line, line.split(), True)
    ] == wanted
