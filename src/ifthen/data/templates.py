"""New rows in the very kind of table that a user gave: its type, its columns and their types."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.rules.table import Floats, Indices

_NUMBER_OBJECTS = {"floating": np.float64, "mixed-integer-float": np.float64, "integer": np.int64}


class Template(NamedTuple):
    # Each is a NumPy array, a pandas Series or an Arrow array.
    columns: list[Any]
    assemble: Callable[[list[Any]], Any]

    def number_type(self, position: int) -> np.dtype[Any] | None:
        """How a column stores its numbers; None where it holds anything else, such as text."""
        column = self.columns[position]
        if isinstance(column, pa.ChunkedArray):
            is_number = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
            return np.dtype(column.type.to_pandas_dtype()) if is_number else None
        dtype = getattr(column.dtype, "numpy_dtype", column.dtype)
        if not isinstance(dtype, np.dtype):
            return None
        if dtype.kind == "O":
            held = _NUMBER_OBJECTS.get(pd.api.types.infer_dtype(column, skipna=True))
            return np.dtype(held) if held else None
        return dtype if dtype.kind in "fiu" else None

    def build(self, rows: Sequence[Indices], numbers: Mapping[int, Floats]) -> Any:
        """Each column takes its own rows, and then any of its `numbers` that are not NaN."""
        columns = list(map(_taken, self.columns, rows))
        for position, values in numbers.items():
            is_new = ~np.isnan(values)
            typed = np.where(is_new, values, 0).astype(self.number_type(position))
            columns[position] = _overwritten(columns[position], is_new, typed)
        return self.assemble(columns)


def template_of(data: Any) -> Template:
    """For whatever `source_of` accepts."""
    if isinstance(data, pd.DataFrame):
        return _frame_template(data)
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data):
        return _converted(_array_template(data.toarray()), type(data))
    if hasattr(data, "__arrow_c_stream__"):
        return _arrow_template(data)
    if isinstance(data, Mapping):
        return _mapping_template(data)
    if isinstance(data, Sequence) and isinstance(data[0], Mapping):
        frame = pd.DataFrame(list(data), dtype=object)
        return _converted(_frame_template(frame), lambda rows: rows.to_dict("records"))
    if isinstance(data, Sequence):
        return _converted(_array_template(np.array(data, dtype=object)), np.ndarray.tolist)
    return _array_template(data if isinstance(data, np.ma.MaskedArray) else np.asarray(data))


def _converted(template: Template, convert: Callable[[Any], Any]) -> Template:
    return Template(template.columns, lambda columns: convert(template.assemble(columns)))


def _frame_template(frame: pd.DataFrame) -> Template:
    def assemble(columns: list[Any]) -> pd.DataFrame:
        rows = pd.DataFrame(dict(enumerate(columns)), copy=False).set_axis(frame.columns, axis=1)
        rows.attrs = frame.attrs
        return rows

    bare = frame.copy(deep=False)
    bare.attrs = {}
    return Template([column for _, column in bare.items()], assemble)


def _arrow_template(data: Any) -> Template:
    table = pa.table(data)
    # Arrow cannot take rows from the string views that Polars gives it.
    columns = [
        column.cast(pa.large_string()) if pa.types.is_string_view(column.type) else column
        for column in table.columns
    ]

    def assemble(columns: list[Any]) -> Any:
        rows = pa.table(columns, names=table.column_names).cast(table.schema)
        if isinstance(data, pa.RecordBatch):
            return rows.combine_chunks().to_batches()[0]
        return rows if isinstance(data, pa.Table) else type(data)(rows)

    return Template(columns, assemble)


def _mapping_template(data: Mapping[Any, Any]) -> Template:
    keeps_type = [isinstance(column, np.ndarray | pd.Series) for column in data.values()]

    def assemble(columns: list[Any]) -> dict[Any, Any]:
        parts = zip(data, columns, keeps_type, strict=True)
        return {name: column if kept else column.tolist() for name, column, kept in parts}

    given = zip(data.values(), keeps_type, strict=True)
    return Template([c if kept else np.array(c, object, ndmin=1) for c, kept in given], assemble)


def _array_template(array: Any) -> Template:
    if names := array.dtype.names:
        return Template(
            [array[name] for name in names],
            lambda columns: np.asarray(np.rec.fromarrays(columns, dtype=array.dtype)),
        )
    stack = np.ma.stack if isinstance(array, np.ma.MaskedArray) else np.stack
    return Template(list(array.T), lambda columns: stack(columns, axis=1))


def _taken(column: Any, rows: Indices) -> Any:
    if isinstance(column, pd.Series):
        return pd.Series(column.array.take(rows), dtype=column.dtype, name=column.name, copy=False)
    return column.take(rows)


def _overwritten(column: Any, where: Any, values: Any) -> Any:
    if isinstance(column, pa.ChunkedArray):
        return pc.if_else(where, pa.array(values), column)
    column[where] = values[where]
    return column
