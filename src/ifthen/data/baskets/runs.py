"""Knowing a long table by its shape, whatever its columns are called."""

import numpy as np
import pandas as pd

from ifthen.data.baskets.columns import Columns
from ifthen.data.baskets.names import is_fraction
from ifthen.data.files.header import is_word
from ifthen.rules.table import Indices

# Fewer runs are more likely the classes of a sorted table.
_FEWEST_BASKETS = 5
_MOST_COLUMNS = 6


def is_in_runs(keys: Indices) -> bool:
    """Whether rows with one key mostly stand together, and there is more than one such run."""
    n_keys, n_runs = len(pd.unique(keys)), np.count_nonzero(np.diff(keys)) + 1
    return bool(1 < n_keys < len(keys) and n_runs - n_keys <= 0.1 * (len(keys) - n_keys))


def key_by_shape(columns: Columns) -> str | None:
    """The first column that has many short runs, and so may name the baskets."""
    for name in columns.names[:_MOST_COLUMNS]:
        cells, n = columns.cells(name), _n_distinct(columns, name)
        is_grouping = max(_FEWEST_BASKETS, columns.n_rows / 200) <= n <= 0.9 * columns.n_rows
        if is_grouping and is_in_runs(cells.codes) and not any(map(is_fraction, cells.values)):
            return name
    return None


def items_by_shape(columns: Columns, key: str) -> list[str]:
    """The columns whose values recur, but hardly within a basket. Words come first."""
    found = [
        name
        for name in columns.names
        if _n_distinct(columns, name) <= 0.9 * columns.n_rows
        and _n_distinct(columns, key, name) >= 0.9 * columns.n_rows
        and _n_distinct(columns, key, name) > _n_distinct(columns, key)
        and not any(map(is_fraction, columns.cells(name).values))
    ]
    return sorted(found, key=lambda name: not _has_words(columns, name))


def is_plainly_long(columns: Columns, key: str, item: str) -> bool:
    """Whether no other words vary within a basket, and the baskets are not all alike."""
    n_baskets = _n_distinct(columns, key)
    if len(columns.names) > _MOST_COLUMNS:
        return False
    worded = (name for name in columns.names if _has_words(columns, name))
    varying = [name for name in worded if _n_distinct(columns, key, name) > n_baskets]
    return varying == [item] and columns.n_rows < 0.8 * n_baskets * _n_distinct(columns, item)


def _has_words(columns: Columns, name: str) -> bool:
    return any(map(is_word, columns.cells(name).values[:100]))


def _n_distinct(columns: Columns, *names: str) -> int:
    codes = np.zeros(columns.n_rows, np.int64)
    for name in names:
        codes = codes * (columns.n_rows + 1) + columns.cells(name).codes
    return len(pd.unique(codes))
