import pytest

import hybrid
from hybrid.engine.tables.operation_corpus import operation_corpus
from hybrid.formats.text import write_lines
from tests.toy import as_links, as_sentences, edit, random_aligned_corpus, write_build


def operations(sources, targets, links):
    sides = (as_sentences(line.split() for line in side) for side in (sources, targets))
    return operation_corpus(*sides, as_links(links)).decode()


def test_gaps_jumps_and_unlinked_words_are_spelt_as_moses_does():
    (line,) = operations(["a b c d"], ["C x A B"], [[(2, 0), (0, 2), (1, 2), (1, 3)]])
    assert line.split() == [
        *("_INS_GAP_", "_TRANS_C_TO_c", "_INS_d", "_DEL_x"),
        *("_JMP_BCK_1", "_TRANS_A^_^B_TO_a^_^b", "_CONT_CEPT_"),
    ]


def test_only_a_word_seen_once_counts_as_copied():
    found = operations(["OK Bo", "OK"], ["OK Bo", "OK"], [[(0, 0), (1, 1)], [(0, 0)]])
    assert found == ["_TRANS_OK_TO_OK _TRANS_SLF_", "_TRANS_OK_TO_OK"]


def test_pairs_without_links_or_past_the_coverage_word_are_left_out():
    assert operations(["a", "a " * 63], ["b", "b"], [[], [(62, 0)]]) == []


@pytest.mark.parametrize("seed", range(20))
def test_each_source_word_has_one_operation(seed):
    sources, targets, links = random_aligned_corpus(seed)
    found = operation_corpus(as_sentences(sources), as_sentences(targets), as_links(links))
    wordless = ("_INS_GAP_", "_JMP_", "_DEL_")
    counts = [
        sum(not each.startswith(wordless) for each in line.split()) for line in found.decode()
    ]
    assert counts == [len(source) for source, own in zip(sources, links, strict=True) if own]


def test_the_decoder_follows_the_order_that_the_model_has_seen(tmp_path):
    ini = write_build(tmp_path)
    lines = operations(["dog the"] * 3, ["el perro"] * 3, [[(0, 1), (1, 0)]] * 3)
    write_lines(tmp_path / "operations", lines)
    hybrid.train_lm(tmp_path / "operations", order=3, binary=tmp_path / "osm")
    assert hybrid.decode(ini, ["dog the"])[0].text == "perro el"
    edit(ini, "Distortion\n", "Distortion\nOpSequenceModel name=OSM num-features=5 path=osm\n")
    edit(ini, "LM= ", "OSM= 5 0 0 0 0\nLM= ")
    assert hybrid.decode(ini, ["dog the"])[0].text == "el perro"
