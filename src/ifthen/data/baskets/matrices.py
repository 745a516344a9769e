"""Tables with a column for each item. None is made denser than it came."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ifthen.data.baskets.columns import Columns
from ifthen.data.baskets.names import basket_names, is_fraction
from ifthen.data.baskets.stored import Baskets, from_pairs, without_gaps
from ifthen.data.files.header import is_word
from ifthen.data.labels.flags import are_flags, says_yes
from ifthen.data.readings import GAP_MARKERS
from ifthen.messages import IfthenError, count, listing, option, remark
from ifthen.rules.schema import category_key
from ifthen.rules.table import Coded, Indices, Mask


def from_sparse(matrix: Any) -> Baskets:
    if matrix.ndim != 2:
        raise IfthenError("A sparse matrix needs a row for each basket and a column for each item.")
    rows = matrix.tocsr()
    codes = np.where(_is_present(rows.data), rows.indices, -1)
    return without_gaps(range(rows.shape[1]), np.diff(rows.indptr), codes)._replace(layout="matrix")


def is_flag_array(data: Any) -> bool:
    is_numeric = type(data) is np.ndarray and data.ndim == 2 and data.dtype.kind in "biuf"
    return is_numeric and bool(((data == 0) | (data == 1)).all())


def from_flag_array(flags: Any) -> Baskets:
    n_rows, n_items = flags.shape
    owners, codes = np.nonzero(flags)
    return from_pairs(range(n_items), owners, codes, n_rows)._replace(layout="matrix")


def is_flag_frame(frame: pd.DataFrame) -> bool:
    kinds = set(frame.dtypes)
    return bool(kinds) and all(isinstance(k, pd.SparseDtype) or k == np.dtype(bool) for k in kinds)


def from_flag_frame(frame: pd.DataFrame) -> Baskets:
    holders = [_holders(column.array) for _, column in frame.items()]
    return from_holders(frame.columns.tolist(), holders, len(frame))


def _holders(cells: Any) -> Indices:
    if isinstance(cells, pd.arrays.SparseArray) and not _is_present(np.array(cells.fill_value)):
        return np.asarray(cells.sp_index.indices[_is_present(cells.sp_values)])
    return np.flatnonzero(_is_present(np.asarray(cells)))


def _is_present(amounts: Any) -> Mask:
    return np.asarray(np.nan_to_num(amounts) != 0)


def from_holders(items: Sequence[Hashable], holders: Sequence[Indices], n: int) -> Baskets:
    """From the baskets that have each item."""
    owners = np.concatenate([np.zeros(0, np.intp), *holders])
    codes = np.repeat(np.arange(len(items)), list(map(len, holders)))
    return from_pairs(items, owners, codes, n)._replace(layout="matrix")


def item_columns(columns: Columns) -> dict[str, Indices]:
    """The columns that stand for one item each, with the rows that have it."""
    layout = columns.reading.layout
    names = [name for name in columns.names if name not in columns.overrides.categorical]
    own = [name for name in names if _repeats_its_name(columns, name)]
    has_items = any(columns.cells(name).values for name in own)
    if has_items and all(name in own or names_rows(columns, name) for name in names):
        return {name: np.flatnonzero(columns.cells(name).codes >= 0) for name in own}
    flags = {name for name in names if _are_flags(columns.cells(name))}
    ticks = {name for name in flags if _are_ticks(columns.cells(name))}
    others = [name for name in names if name not in flags and not names_rows(columns, name)]
    every = [name for name in names if name in flags or name in others]
    if layout == "matrix":
        return _with_amounts(columns, every)
    are_counts = bool(others) and all(_are_counts(columns.cells(name)) for name in others)
    if are_counts and _is_sparse(found := _with_amounts(columns, every), columns.n_rows):
        _remark_on_matrix(found, "an amount other than 0")
        return found
    if len(ticks) < 4 * len(others):
        return {}
    found = _with_amounts(columns, [name for name in names if name in flags])
    is_sparse = _is_sparse(found, columns.n_rows)
    if others and not is_sparse:
        return {}
    if others or (flags - ticks and not is_sparse):
        _remark_on_matrix(found, "a yes")
    return found


def _repeats_its_name(columns: Columns, name: str) -> bool:
    return all(category_key(value) == category_key(name) for value in columns.cells(name).values)


def _remark_on_matrix(found: dict[str, Indices], sign: str) -> None:
    if found:
        remark(
            f"Took {count(len(found), 'column')} as an item each, which a basket has where there "
            f"is {sign}; {option('layout', 'table')} makes an item of every value."
        )


def _are_flags(cells: Coded) -> bool:
    if len(cells.values) > 20 or not are_flags(cells):
        return False
    # Either is a yes, but together they are two categories.
    return not {"x", "y"} <= set(map(category_key, cells.values))


def _are_ticks(cells: Coded) -> bool:
    """Whether the column has no word for no, other than 0 and false."""
    plain = GAP_MARKERS | {"0", "false"}
    return all(says_yes(value) or category_key(value) in plain for value in cells.values)


def names_rows(columns: Columns, name: str) -> bool:
    """Whether this is a first column of basket numbers. A few amounts may all differ by chance."""
    if name != columns.names[0] or name in columns.kept or not columns.is_unique(name):
        return False
    values = columns.cells(name).values
    is_evident = len(values) >= 10 or bool(basket_names([name])) or all(map(is_word, values))
    return is_evident and not any(map(is_fraction, values))


def _is_sparse(found: dict[str, Indices], n_rows: int) -> bool:
    return sum(map(len, found.values())) < 0.5 * n_rows * len(found)


def _are_counts(cells: Coded) -> bool:
    """Whole numbers that are often 0 or blank, as in a pivot table of quantities."""
    if not all(category_key(value).isdecimal() or _is_gap(value) for value in cells.values):
        return False
    bought = [category_key(value) != "0" and not _is_gap(value) for value in cells.values]
    return bool(cells.counts()[bought].sum() <= 0.9 * len(cells.codes))


def _is_gap(value: str) -> bool:
    return category_key(value) in GAP_MARKERS


def _with_amounts(columns: Columns, names: list[str]) -> dict[str, Indices]:
    found: dict[str, Indices] = {}
    for name in names:
        cells, gaps = columns.cells(name), columns.overrides.gap_codes(name)
        means_yes = says_yes if _are_flags(cells) else partial(_is_amount, name=name)
        present = [value not in gaps and means_yes(value) for value in cells.values]
        found[name] = np.flatnonzero(np.array([*present, False])[cells.codes])
    return found


def _is_amount(value: str, name: str) -> bool:
    try:
        return not _is_gap(value) and float(value.replace(",", ".")) != 0
    except ValueError:
        raise IfthenError(
            f"An item's column holds yes and no, or amounts, but {name!r} has {listing([value])}; "
            f"leave it out with {option('ignore', name)}."
        ) from None
