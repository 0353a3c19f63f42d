"""Features are stored only as hashes, so that no post can be read back from a model."""

from collections.abc import Iterable, Sequence
from itertools import chain
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array


def hashed(names: Iterable[str]) -> list[int]:
    return list(map(crc32, map(str.encode, names)))


def hashed_matrix(rows: Sequence[Sequence[int]], columns: int) -> csr_array:
    """How often each row holds each hash."""
    starts = np.cumsum([0, *map(len, rows)])
    indices = np.fromiter(chain.from_iterable(rows), np.int64, starts[-1]) % columns
    matrix = csr_array((np.ones(len(indices)), indices, starts), shape=(len(rows), columns))
    matrix.sum_duplicates()
    return matrix
