import random

import numpy as np
import pytest

import hybrid
from hybrid.formats.text import write_lines


@pytest.fixture
def texts(tmp_path):
    rng = random.Random(0)
    for name, words in {"near": "abcd", "far": "cdefgh", "dev": "abcd"}.items():
        write_lines(tmp_path / name, (" ".join(rng.choices(words, k=5)) for _ in range(60)))
    return tmp_path


def chances(model, history, words):
    rows = np.array([model.ids([*history, word]) for word in words])
    return 10 ** model.score_ngrams(rows)


def test_the_mixture_is_a_distribution_and_mixes_what_was_seen(texts):
    hybrid.train_lm(texts / "near", texts / "far", order=3, arpa=texts / "mixed")
    mixed = hybrid.LanguageModel.load(texts / "mixed")
    for history in [], ["<s>"], ["a"], ["c", "d"], ["a", "h"]:
        total = chances(mixed, history, [*"abcdefgh", "</s>", "<unk>"]).sum()
        assert total == pytest.approx(1, abs=1e-4)
    alone = []
    for name in "near", "far":
        hybrid.train_lm(texts / name, order=3, binary=texts / f"{name}.lm")
        alone.append(chances(hybrid.LanguageModel.load(texts / f"{name}.lm"), ["c"], "d"))
    assert chances(mixed, ["c"], "d") == pytest.approx(np.mean(alone), rel=1e-4)


def test_the_dev_text_decides_the_weights(texts, cli, refusal):
    both = "lm", "train", texts / "near", texts / "far", "--order", 2, "--binary"
    cli(*both, texts / "equal")
    cli(*both, texts / "fitted", "--dev", texts / "dev")
    equal, fitted = (hybrid.perplexity(texts / x, texts / "dev") for x in ("equal", "fitted"))
    assert fitted.perplexity < 0.9 * equal.perplexity
    assert f"{fitted.perplexity:.2f} over 360" in cli(
        "lm", "perplexity", texts / "dev", texts / "fitted"
    )
    assert "give more" in refusal("lm", "train", texts / "near", "--dev", texts / "dev")


def test_perplexity_leaves_unknown_words_out(texts):
    hybrid.train_lm(texts / "near", order=1, binary=texts / "lm")
    write_lines(texts / "text", ["a zebra"])
    found = hybrid.perplexity(texts / "lm", texts / "text")
    (score,) = hybrid.LanguageModel.load(texts / "lm").score(["a"])
    assert found == (pytest.approx(10 ** (-score / 2)), 2, 1)
