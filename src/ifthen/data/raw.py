"""Columns as they come, in three shapes: an array of numbers or dates, categories, or text."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ifthen.data.dates import ZONES_REMARK
from ifthen.messages import IfthenError, remark
from ifthen.rules.schema import BOOLEANS
from ifthen.rules.table import Coded, Indices


class Text(NamedTuple):
    """Text that may yet turn out to be numbers or dates. Each distinct cell is read only once."""

    codes: Indices
    values: pa.Array


Raw = NDArray[Any] | Coded | Text

_NUMERIC_OBJECTS = {"floating", "integer", "mixed-integer-float", "decimal"}


def from_numpy(array: NDArray[Any]) -> Raw:
    kind = array.dtype.kind
    if kind in "fiuM":
        return array
    if kind == "b":
        return Coded(array.astype(np.int8), BOOLEANS)
    if kind == "m":
        return np.asarray(array / np.timedelta64(1, "s"))
    if kind == "c":
        raise IfthenError("Complex data not supported: rules compare real numbers.")
    return _from_objects(array.astype(object, copy=False))


def from_pandas(series: "pd.Series[Any]") -> Raw:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return from_numpy(np.asarray(series.array))
    if isinstance(dtype, pd.CategoricalDtype):
        categorical: Any = series.array
        return Coded(categorical.codes, tuple(map(as_text, dtype.categories.tolist())))
    if isinstance(dtype, pd.SparseDtype | pd.PeriodDtype | pd.IntervalDtype):
        return from_numpy(series.to_numpy())
    return from_arrow(pa.array(series))


def from_cell(cell: Any) -> Raw:
    """A column of one row. For the usual cells, pandas would take longer than the prediction."""
    if type(cell) is str:
        return Text(np.zeros(1, np.int32), pa.array([cell], pa.large_string(), from_pandas=False))
    if isinstance(cell, float | int):
        return from_numpy(np.array([cell]))
    return from_pandas(pd.Series([cell]))


def from_arrow(array: Any) -> Raw:
    kind, types = array.type, pa.types
    if types.is_dictionary(kind):
        whole = _in_one_piece(array)
        return Coded(_codes(whole), tuple(map(as_text, whole.dictionary.to_pylist())))
    if types.is_boolean(kind):
        return Coded(array.cast(pa.int8()).fill_null(-1).to_numpy(), BOOLEANS)
    if types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind):
        encoded = _in_one_piece(pc.dictionary_encode(array.cast(pa.large_string())))
        return Text(_codes(encoded), encoded.dictionary)
    if types.is_nested(kind):
        return _from_objects(np.fromiter(array.to_pylist(), object, len(array)))
    if types.is_timestamp(kind) and kind.tz not in (None, "UTC"):
        remark(ZONES_REMARK)
    return from_numpy(array.to_numpy(zero_copy_only=False))


def _in_one_piece(array: Any) -> pa.Array:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _codes(encoded: pa.Array) -> Indices:
    return np.asarray(encoded.indices.cast(pa.int32()).fill_null(-1))


def _from_objects(array: NDArray[Any]) -> Raw:
    gaps = pd.isna(array)
    if pd.api.types.infer_dtype(array[~gaps]) in _NUMERIC_OBJECTS:
        return np.where(gaps, np.nan, array).astype(np.float64)
    texts = [None if gap else as_text(v) for v, gap in zip(array, gaps.tolist(), strict=True)]
    return from_arrow(pa.array(texts, pa.large_string()))


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return BOOLEANS[int(value)]
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value.tolist() if isinstance(value, np.ndarray) else value)


def as_coded(raw: Raw) -> Coded:
    if isinstance(raw, Coded):
        return raw
    if isinstance(raw, Text):
        return Coded(raw.codes, tuple(raw.values.to_pylist()))
    codes, distinct = pd.factorize(raw)
    if raw.dtype.kind == "M":
        moments = (pd.Timestamp(moment).isoformat(" ") for moment in distinct)
        return Coded(codes, tuple(moment.removesuffix(" 00:00:00") for moment in moments))
    return Coded(codes, tuple(map(as_text, distinct)))


def as_unread_text(raw: Coded | Text) -> Text:
    return raw if isinstance(raw, Text) else Text(raw.codes, pa.array(raw.values, pa.string()))
