"""One face for every kind of table that users pass in."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ifthen.data.raw import Raw, from_arrow, from_cell, from_numpy, from_pandas
from ifthen.messages import IfthenError, listing

# The key in `DataFrame.attrs` under which `read` notes how a file spelt its values.
SPELLINGS = "ifthen"
_PLAIN = (str, float, int)


@dataclass(frozen=True)
class Source:
    """Columns are fetched one at a time, so those that nobody needs cost nothing."""

    names: tuple[str, ...]
    n_rows: int
    column: Callable[[int], Raw]
    named: bool
    spellings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    is_sparse: bool = False
    separator: str | None = None

    @property
    def is_numbered(self) -> bool:
        return self.names == _numbered(len(self.names))

    def without(self, *gone: str) -> "Source":
        dropped = set(gone)
        kept = [at for at, name in enumerate(self.names) if name not in dropped]
        names = tuple(self.names[at] for at in kept)
        return replace(self, names=names, column=lambda at: self.column(kept[at]))


def source_of(data: Any) -> Source:
    if isinstance(data, Source):
        return data
    if isinstance(data, pd.DataFrame):
        return _pandas_source(data)
    if isinstance(data, str | os.PathLike):
        raise IfthenError("Expected a table, not a path; open the file with ifthen.read first.")
    if hasattr(type(data), "collect"):
        raise IfthenError("This table is lazy; call its collect() first.")
    # Whoever holds a sparse matrix has imported SciPy, so nobody else waits for it.
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data):
        return _sparse_source(data)
    if hasattr(data, "__arrow_c_stream__") and len(getattr(data, "shape", (0, 0))) == 2:
        return arrow_source(pa.table(data))
    if isinstance(data, Mapping):
        return _mapping_source(data)
    if isinstance(data, Sequence):
        return _list_source(data)
    return _array_source(data if isinstance(data, np.ma.MaskedArray) else np.asarray(data))


def arrow_source(table: pa.Table, named: bool = True, separator: str | None = None) -> Source:
    names = _distinct(table.column_names)
    return Source(
        names, table.num_rows, lambda i: from_arrow(table.column(i)), named, separator=separator
    )


def _pandas_source(frame: pd.DataFrame) -> Source:
    labels: list[Any] = frame.columns.tolist()
    named = labels != list(range(len(labels)))
    are_positions = all(isinstance(label, int) for label in labels)
    names = _distinct([f"x{label}" if are_positions else str(label) for label in labels])
    spellings = frame.attrs.get(SPELLINGS, {})
    if frame.attrs:
        # pandas copies the notes for every column that is taken out.
        frame = frame.copy(deep=False)
        frame.attrs = {}
    return Source(names, len(frame), lambda i: from_pandas(frame[labels[i]]), named, spellings)


def _mapping_source(data: Mapping[Any, Any]) -> Source:
    """One row, or columns."""
    cells = list(data.values())
    if not all(isinstance(cell, _PLAIN) or np.ndim(cell) == 0 for cell in cells):
        return _pandas_source(pd.DataFrame(dict(data)))
    if set(map(type, data)) != {str}:
        return _pandas_source(pd.DataFrame([data]))
    return Source(tuple(data), 1, lambda i: from_cell(cells[i]), True)


def _list_source(rows: Sequence[Any]) -> Source:
    if rows and all(isinstance(row, Mapping) for row in rows):
        return _pandas_source(pd.DataFrame(list(rows)))
    widths = {len(row) for row in rows if isinstance(row, list | tuple | np.ndarray)}
    if len(widths) > 1:
        raise IfthenError(f"The rows differ in length, from {min(widths)} to {max(widths)}.")
    return _array_source(np.array(rows, dtype=object))


def _array_source(array: Any) -> Source:
    if array.dtype.names:
        return _pandas_source(pd.DataFrame(array))
    _require_two_dimensions(array.ndim)
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(array), np.nan, array.data.astype(object))
    return Source(_numbered(array.shape[1]), len(array), lambda i: from_numpy(array[:, i]), False)


def _sparse_source(matrix: Any) -> Source:
    _require_two_dimensions(matrix.ndim)
    n_rows, n_columns = matrix.shape
    by_column = matrix.tocsc(copy=True)
    by_column.sum_duplicates()

    def column(position: int) -> Raw:
        stored = slice(by_column.indptr[position], by_column.indptr[position + 1])
        dense = np.zeros(n_rows, by_column.dtype)
        dense[by_column.indices[stored]] = by_column.data[stored]
        return from_numpy(dense)

    return Source(_numbered(n_columns), n_rows, column, False, is_sparse=True)


def _require_two_dimensions(dimensions: int) -> None:
    if dimensions != 2:
        raise IfthenError(
            f"Expected rows and columns, but got {dimensions}-dimensional data. Reshape your data: "
            "one row is [[1, 2]], and one column is [[1], [2]]."
        )


def _numbered(n_columns: int) -> tuple[str, ...]:
    return tuple(f"x{position}" for position in range(n_columns))


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    if len(set(names)) < len(names):
        repeated = [name for name, uses in Counter(names).items() if uses > 1]
        raise IfthenError(f"Several columns are called {listing(repeated)}; rename them.")
    return tuple(names)
