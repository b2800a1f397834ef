"""The cases that real Moses decoded."""

from collections import defaultdict

import pytest

from hybrid.formats.text import read_lines

CASES = [
    *("phrase", "hier-reordering", "either", "both", "backoff", "factored", "generation"),
    *("xml-exclusive", "xml-inclusive", "xml-constraint", "xml-zones"),
    *("hiero", "tree-ondisk", "tree-memory"),
]


def read_n_best(path):
    lists = defaultdict(dict)
    for line in read_lines(path):
        sentence, words, features, total = line.split(" ||| ")
        values = [word if word.endswith("=") else float(word) for word in features.split()]
        lists[sentence][words] = values, float(total)
    return lists


@pytest.mark.parametrize("case", CASES)
def test_decoding_reproduces_moses(golden, tmp_path, cli, case):
    files = "-f", golden / f"{case}.ini", "-i", golden / f"{case}.in"
    best = cli("decode", *files, "-n-best-list", tmp_path / "nbest", 10, "distinct")
    ours, theirs = read_n_best(tmp_path / "nbest"), read_n_best(golden / f"{case}.nbest")
    assert ours.keys() == theirs.keys()
    for sentence, expected in theirs.items():
        # Words may differ only where Moses itself has a tie for first place.
        top = max(total for _, total in expected.values())
        tied = [words for words, (_, total) in expected.items() if top - total < 0.0002]
        assert best.splitlines()[int(sentence)] in tied
        # Moses's lists can be short, because it gives up after 200 derivations.
        totals = [total for _, total in ours[sentence].values()][: len(expected)]
        assert totals == pytest.approx([total for _, total in expected.values()], abs=0.005)
        for words in expected.keys() & ours[sentence].keys():
            assert ours[sentence][words][0] == pytest.approx(expected[words][0], abs=0.001)
