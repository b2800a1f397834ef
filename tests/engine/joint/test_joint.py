import numpy as np
import pytest

from hybrid.core.lists import Lists
from hybrid.core.sentences import AlignedCorpus
from hybrid.engine.joint.bags import Choices, Table, learn_choices
from hybrid.engine.joint.models import train_joint_models
from hybrid.engine.joint.pairs import Pairs
from hybrid.engine.joint.vocabulary import Vocabulary, coded
from tests.toy import as_links, as_sentences, random_aligned_corpus

MONOTONE, CROSSED = [(0, 0), (1, 1), (2, 2)], [(0, 0), (2, 1), (1, 2)]
# "bank" depends on its neighbour, and only "if" turns the next two words round.
LESSONS = [
    ("the river bank", "la rio orilla", MONOTONE),
    ("the money bank", "la dinero banco", MONOTONE),
    ("if river bank", "si orilla rio", CROSSED),
]


def aligned(rows):
    sources, targets, links = zip(*rows, strict=True)
    sides = (as_sentences(line.split() for line in side) for side in (sources, targets))
    return *sides, as_links(links)


def trained(corpus, epochs):
    classes = [{word: at for at, word in enumerate(side.words)} for side in corpus[:2]]
    return train_joint_models(AlignedCorpus(*corpus), classes, epochs, 2)


def scores(models, rows):
    sources, targets, links = aligned(rows)
    return models.scores(Lists(sources, np.arange(len(rows)), targets, links))


@pytest.fixture(scope="module")
def models():
    return trained(aligned(LESSONS * 300), 8)


def test_context_decides_a_word(models):
    found = scores(models, [LESSONS[0], ("the river bank", "la rio banco", MONOTONE)])
    for name in "JointForward", "JointBackward":
        assert found[name][0] > found[name][1] + 1


def test_context_decides_the_order(models):
    wrong = [
        ("if river bank", "si rio orilla", MONOTONE),
        ("the river bank", "la orilla rio", CROSSED),
    ]
    right, others = scores(models, [LESSONS[2], LESSONS[0]]), scores(models, wrong)
    assert (right["JointOrder"] > others["JointOrder"] + 1).all()


@pytest.mark.parametrize("seed", range(5))
def test_a_score_does_not_depend_on_the_other_hypotheses(models, seed):
    sources, targets, links = random_aligned_corpus(seed)  # new words, and empty sentences
    rows = [*zip(map(" ".join, sources), map(" ".join, targets), links, strict=True), *LESSONS]
    together = scores(models, rows)
    for at, row in enumerate(rows):
        for name, alone in scores(models, [row]).items():
            assert alone[0] == pytest.approx(together[name][at], abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_anchors_match_their_definition(seed):
    sources, targets, links = random_aligned_corpus(seed)
    sides = [as_sentences(side) for side in (sources, targets)]
    given, made = (coded(x, Vocabulary.of(x.words, {}).parts_of(x.words)) for x in sides)
    expected = []
    for source, target, own in zip(sources, targets, links, strict=True):
        for at in range(len(target)):
            linked = min((e for _, e in own if e >= at), default=None)
            expected.append(max((f for f, e in own if e == linked), default=len(source)))
    assert Pairs(given, made, as_links(links), (0, 0)).anchors.tolist() == expected


def test_the_gradient_is_that_of_the_softmax_loss():
    rng = np.random.default_rng(0)
    rows, state = (rng.normal(size=shape).astype("f4") / 3 for shape in ((6, 8), (1, 8)))
    bags, priors = np.array([[[0, 1], [2, -1], [-1, 3], [4, 5]]], "i4"), np.ones((1, 4), "f4")
    gradient = np.empty_like(state)
    table = Table(rows.copy(), np.ones(6, "f4"))
    learn_choices(table, Choices(bags, priors), state, 0.1, np.empty((5, 8), "f4"), gradient)

    def loss(state, rows=rows):
        logits = np.array([rows[0] + rows[1], rows[2], rows[4] + rows[5]]) @ state + 1
        total = np.log(np.exp(logits).sum())
        return total - logits[0] + 0.1 * total**2

    slopes = [(loss(state[0] + step) - loss(state[0] - step)) / 2e-4 for step in 1e-4 * np.eye(8)]
    assert gradient[0] == pytest.approx(slopes, abs=1e-4)
    assert loss(state[0], table.rows) < loss(state[0])
