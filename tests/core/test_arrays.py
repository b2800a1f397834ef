import numpy as np
import pytest

from hybrid.core.arrays import find_sorted, ranges, rank_rows
from hybrid.core.strings import find_hashes


@pytest.mark.parametrize("bound", [2, 50, 1 << 30])
def test_rows_are_ranked_in_lexicographic_order(bound):
    rows = np.random.default_rng(bound).choice([0, 1, bound - 1], (300, 7))
    expected = np.unique(rows, axis=0, return_inverse=True)[1].ravel()
    assert rank_rows(rows.T, len(rows), bound).tolist() == expected.tolist()


def test_ranges_skip_empty_rows():
    assert ranges(np.array([5, 9, 2]), np.array([2, 0, 3])).tolist() == [5, 6, 2, 3, 4]


def test_absent_keys_are_minus_one():
    assert find_sorted(np.array([2, 5]), np.array([9, 5, 0, 2, 3])).tolist() == [-1, 1, -1, 0, -1]
    assert find_sorted(np.array([]), np.array([1])).tolist() == [-1]


@pytest.mark.parametrize("size", [0, 1, 50, 5000])
@pytest.mark.parametrize("bound", [100, 2**64])
def test_hashes_are_found_however_they_are_spread(size, bound):
    generator = np.random.default_rng(size)
    hashes = np.unique(generator.integers(bound, size=size, dtype=np.uint64))
    wanted = np.append(hashes, generator.integers(bound, size=20, dtype=np.uint64))
    assert find_hashes(hashes, wanted).tolist() == find_sorted(hashes, wanted).tolist()
