import random
from collections import Counter

import pytest

import hybrid
from hybrid.engine.prepare.subwords import Subwords, joined
from hybrid.formats.text import read_lines, write_lines
from tests.toy import as_links

STEMS = {"walk": "loop", "jump": "hup", "sing": "zeg"}
ENDINGS = {"er": "ar", "ful": "vol", "y": "t"}
# Each stem and ending grows letter by letter into one piece.
PIECES = [list(stem) for stem in [*STEMS, *STEMS.values()]]
PIECES += [[*ending[:-1], f"{ending[-1]}</w>"] for ending in [*ENDINGS, *ENDINGS.values()]]
MERGES = [f"{''.join(piece[:at])} {piece[at]}" for piece in PIECES for at in range(1, len(piece))]
CODES = ["#version: 0.2", *MERGES]


@pytest.mark.parametrize("seed", range(10))
def test_pieces_join_to_their_words(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("abé", k=rng.randint(1, 7))) for _ in range(40)]
    subwords = Subwords.learn(Counter(words[: seed * 3]), 10)
    pieces = [subwords.pieces(word) for word in words]
    owners = [at for at, own in enumerate(pieces) for _ in own]
    assert joined([piece for own in pieces for piece in own]) == (words, owners)


def test_a_new_word_is_translated_by_its_pieces(tmp_path, monkeypatch):
    """The codes and links are fixed, so that the exact output is known."""
    monkeypatch.setattr(Subwords, "learn", lambda *_: Subwords(CODES))
    monkeypatch.setattr("hybrid.engine.tables.aligned_corpus.align_sentences", monotone)
    pairs = [(a + b, c + d) for a, c in STEMS.items() for b, d in ENDINGS.items()][1:]
    for side, code in enumerate(["en", "nl"]):
        write_lines(tmp_path / f"train.{code}", (pair[side] for pair in pairs * 2))
    keys = {"preset": "moses", "reordering": "none", "distortion_limit": 0}
    model = hybrid.train(
        tmp_path / "train", "en", "nl", tmp_path / "model", plugins={"subwords": {}}, **keys
    )
    assert hybrid.prepare(model, ["walker 1234"]) == ["walk@@ er 1234"]
    lines = ["walker", "walker <b>singful</b> %USER www.walker.org", ""]
    assert hybrid.translate(model, lines) == [
        "Loopar",
        "Loopar <b>zegvol</b> %USER www.walker.org",
        "",
    ]


def monotone(source, target, *_):

    counts = zip(source.lengths, target.lengths, strict=True)
    return as_links([(at, at) for at in range(min(each))] for each in counts)


def test_a_system_is_trained_and_tuned_on_subwords(corpus, tmp_path, cli):
    flags = "--preset", "moses", "--plugin", "subwords = {merges = 40}", "--dev", corpus / "dev"
    cli("train", corpus / "train", "-s", "en", "-t", "es", "-o", tmp_path / "model", *flags)
    sources = read_lines(corpus / "test.en")
    assert "@@" in " ".join(hybrid.prepare(tmp_path / "model", sources))
    found = hybrid.translate(tmp_path / "model", sources)
    assert "@" not in " ".join(found)
    assert (
        sum(map(str.__eq__, found, read_lines(corpus / "test.es"), strict=True)) > len(found) // 3
    )


def test_text_that_would_stay_whole_is_refused(corpus, tmp_path, refusal):
    flags = "--plugin", "subwords = {}", "--tokenized", "--monolingual", corpus / "dev.es"
    message = refusal(
        "train", corpus / "train", "-s", "en", "-t", "es", "-o", tmp_path / "m", *flags
    )
    assert "remove one of them" in message
