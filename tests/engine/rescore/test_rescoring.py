import numpy as np
import pytest

from hybrid.core.lists import LENGTH
from hybrid.engine.decode.decoder import Decoder
from hybrid.engine.decode.source import Input
from hybrid.engine.rescore.batches import batch_of_derivations, batch_of_translations
from hybrid.engine.rescore.rescorer import Rescorer
from hybrid.engine.rescore.tuning import expected_bleu, tune_rescoring
from hybrid.engine.tune.pool import Pool
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.rescoring import rescoring_weights, with_rescoring_weights
from tests.toy import write_build

LINES = ["the red cat", "", "the dog Bo", "dog red"]


class Starts:
    """Likes a translation that starts with perro."""

    list_size = 20

    def __init__(self, weight):
        self.weights = {"Starts": weight, LENGTH: 0.0}

    def scores(self, lists):
        return {"Starts": np.array([each.startswith("perro") for each in lists.targets.decode()])}


@pytest.fixture
def ini(tmp_path):
    return MosesIni.read(write_build(tmp_path))


def test_lists_are_the_same_from_arrays_and_from_objects(ini):
    def both(found, _):
        fast = batch_of_derivations(found, LINES, True)
        return fast, batch_of_translations(found.translations(True), LINES)

    ((fast, plain),) = Decoder(ini, 1).map_batches(both, Input(LINES), 20)
    assert fast.lists.targets.decode() == plain.lists.targets.decode()
    rows = np.arange(len(plain.scores))
    assert list(map(fast.lists.links.pairs, rows)) == list(map(plain.lists.links.pairs, rows))
    assert fast.translations(rows[::3]) == plain.translations(rows[::3])


def test_a_further_score_changes_the_choice_and_adds_to_the_total(ini):
    decoder, rescorer = Decoder(ini), Rescorer(ini, [Starts(1.0)])
    lists = rescorer.lists(decoder, Input(LINES), 2, phrases=False)
    assert [each[0].text for each in lists] == ["el gato rojo", "", "perro Bo el", "perro rojo"]
    (before,) = (x for x in decoder.n_best(LINES, 20)[2] if x.text == "perro Bo el")
    assert lists[2][0].score == pytest.approx(before.score + rescorer.scale)
    assert lists[2][0].features["Starts"] == (1,)


def test_tuning_overrules_a_harmful_default_and_the_ini_keeps_the_result(ini):
    decoder, source = Decoder(ini), Input(["the dog the red cat"] * 30)
    rescorer, wanted = Rescorer(ini, [Starts(0.9)]), "el perro el gato rojo"
    assert rescorer.lists(decoder, source, 1, False)[0][0].text != wanted
    weights, bleu = tune_rescoring(rescorer, decoder, source, Input([wanted] * 30))
    tuned = with_rescoring_weights(with_rescoring_weights(ini, {"Old": (1.0,)}), weights)
    assert bleu == pytest.approx(100) and "Old" not in rescoring_weights(tuned)
    assert Rescorer(tuned, [Starts(0.9)]).lists(decoder, source, 1, False)[0][0].text == wanted
    assert Decoder(tuned).weights == decoder.weights


@pytest.mark.parametrize("seed", range(4))
def test_the_gradient_of_expected_bleu(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(8, 13, 12) - np.arange(4)[:, None]
    counts = np.vstack([rng.binomial(lengths, 0.5), lengths, np.full(12, 9 + seed)])
    pool = Pool(rng.normal(size=(3, 12)).astype("f4"), counts.astype("f4"), np.arange(0, 13, 4))
    point = rng.normal(size=3)
    changes = [
        expected_bleu(pool, point + step)[0] - expected_bleu(pool, point - step)[0]
        for step in 1e-2 * np.eye(3)
    ]
    assert expected_bleu(pool, point)[1] == pytest.approx(np.array(changes) / 2e-2, abs=3e-4)
