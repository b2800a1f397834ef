import time
from collections import Counter

import numpy as np
import psutil
import pytest

from hybrid.core.arrays import count_keys, offsets_of
from hybrid.core.budget import bytes_of, limited, stated_memory
from hybrid.core.by_hash import Question, sorted_by_key, sums_by_key
from hybrid.core.errors import InputError
from hybrid.core.mappings import watched
from hybrid.core.ragged import Ragged, build_trie
from hybrid.core.shards import cut
from hybrid.core.shelf import new_shelf
from hybrid.core.tape import Tape, blocks_of
from hybrid.core.tape_trie import TapedRows, taped_trie


@pytest.mark.parametrize(
    ("text", "size"),
    [("8G", 8e9), ("8 gb", 8e9), ("1.5GiB", 1.5 * 2**30), ("500M", 5e8), (10**9, 1e9)],
)
def test_sizes(text, size):
    assert bytes_of(text) == size


@pytest.mark.parametrize("text", ["", "much", "8", "-1G", "8GG", "1M", "nan", 0])
def test_bad_sizes_are_refused(text):
    with pytest.raises(InputError, match="8G"):
        bytes_of(text)


def test_an_inner_budget_wins_and_ends(monkeypatch):
    monkeypatch.setenv("HYBRID_MEMORY", "3G")
    with limited("2G"), limited():
        assert stated_memory() == 2e9
    assert stated_memory() == 3e9


@pytest.mark.parametrize("seed", range(10))
def test_runs_cover_every_item_once(seed):
    rng = np.random.default_rng(seed)
    sizes, count = rng.integers(0, 9, seed * 3), seed % 6
    runs = cut(sizes, count)
    assert [at for run in runs for at in range(len(sizes))[run]] == [*range(len(sizes))]
    assert all(sizes[run].sum() <= sizes.sum() / max(count, 1) + 8 for run in runs)


@pytest.mark.parametrize("spare", [1000, 10**9])
def test_a_tape_gives_back_its_rows_and_leaves_no_file(tmp_path, with_spare, spare):
    rows = np.arange(3000).reshape(-1, 3)
    with_spare(spare)
    with limited(folder=tmp_path):
        tape = Tape(np.int32, 3)
    for block in blocks_of(rows, 7):
        tape.extend(block)
    found = tape.finished()
    assert found.flags.owndata == (spare > 1000)
    np.testing.assert_array_equal(np.concatenate(list(blocks_of(found, 100))), rows)
    assert not list(tmp_path.iterdir())


def random_keys(seed, count):
    rng = np.random.default_rng(seed)
    pool = rng.integers(0, 2**64, 40, np.uint64)
    return [rng.choice(pool, rng.integers(0, 60)) for _ in range(count)]


@pytest.mark.parametrize("shards", range(1, 6))
def test_sums_reach_across_shards(shards):
    keys = random_keys(shards, shards)
    totals = Counter(np.concatenate(keys).tolist())
    with new_shelf(shards > 1) as shelf:
        asked = [Question.of(own, np.ones((1, len(own))), shards, shelf) for own in keys]
        for own, sums in zip(keys, sums_by_key(asked, shelf), strict=True):
            assert sums.get()[0].tolist() == [totals[key] for key in own.tolist()]
    distinct, counts = count_keys(own.astype(np.int64) for own in keys)
    assert dict(zip(distinct.astype(np.uint64).tolist(), counts.tolist(), strict=True)) == totals


@pytest.mark.parametrize("seed", range(5))
def test_sorting_in_pieces_is_stable(with_spare, seed):
    with_spare(3000)
    keys = np.concatenate(random_keys(seed, 9))
    rows = np.array(list(zip(keys, range(len(keys)), strict=True)), [("key", "u8"), ("at", "i8")])
    pieces = list(sorted_by_key(blocks_of(rows, 25), rows.dtype))
    assert len(pieces) > 2
    assert np.concatenate(pieces).tolist() == sorted(rows.tolist())


def test_a_mapped_file_is_released_when_memory_fills_up(tmp_path, monkeypatch):
    np.save(tmp_path / "large.npy", np.ones(50_000_000, np.uint8))
    monkeypatch.setattr("hybrid.core.mappings.LEAST_MEMORY", 0)
    monkeypatch.setattr("hybrid.core.mappings.memory_limit", lambda: 10**7)
    array = watched(np.load(tmp_path / "large.npy", mmap_mode="r"))
    assert array.sum() == len(array)

    def resident():
        return sum(x.rss for x in psutil.Process().memory_maps() if x.path.endswith("large.npy"))

    assert any(time.sleep(0.05) or resident() < 10**7 for _ in range(200))
    assert array.sum() == len(array)


@pytest.mark.parametrize("seed", range(20))
def test_a_trie_built_in_ranges_is_the_whole_one(seed, with_spare):
    generator = np.random.default_rng(seed)
    lengths = generator.integers(0, 7, generator.integers(400))
    values = generator.integers(0, 3, lengths.sum())
    symbols = generator.permutation(generator.choice([3, 1 << 14])).astype(np.int32)
    whole, node = build_trie(Ragged(symbols[values], offsets_of(lengths)))
    with_spare(4000)
    taken = [np.empty(0, int)]
    rows = TapedRows(values, lengths, np.arange(len(lengths)), symbols)
    trie, first_record = taped_trie(rows, taken.append)
    assert [each.tolist() for each in trie] == [each.tolist() for each in whole]
    assert np.concatenate(taken).tolist() == np.argsort(node, kind="stable").tolist()
    assert np.diff(first_record).tolist() == np.bincount(node, minlength=len(trie.symbol)).tolist()
