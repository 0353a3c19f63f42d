"""Named tuples of arrays that share their first axes, handled like the columns of a table."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from surveillance.arrays import Ints

Table = TypeVar("Table", bound=tuple[Any, ...])


def take(table: Table, rows: Any) -> Table:
    return type(table)(*(column[rows] for column in table))


def joined(tables: Sequence[Table]) -> Table:
    return type(tables[0])(*(np.concatenate(columns) for columns in zip(*tables, strict=True)))


def blank_like(table: Table, rows: int) -> Table:
    return type(table)(*(np.zeros((rows, *column.shape[1:])) for column in table))


def put(table: Table, rows: Any, values: Table) -> None:
    for column, new in zip(table, values, strict=True):
        column[rows] = new


def runs(ascending: Ints) -> Iterator[tuple[int, slice]]:
    """Each value, and the rows that have it."""
    values, firsts, counts = np.unique(ascending, return_index=True, return_counts=True)
    for value, first, count in zip(values.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        yield value, slice(first, first + count)
