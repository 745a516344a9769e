"""`ifthen.read`: a file as a typed pandas DataFrame."""

import os
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ifthen.data.dates import moments_of
from ifthen.data.files import Layout, read_cells
from ifthen.data.overrides import Codes, Names, Overrides, find_names, resolve_overrides
from ifthen.data.sources import SPELLINGS, Source, arrow_source
from ifthen.data.tables import column_positions, lined_up
from ifthen.data.typist import Typist
from ifthen.messages import IfthenError
from ifthen.rules.schema import Column, Schema
from ifthen.rules.table import Coded, Values


def read(
    path: str | os.PathLike[str],
    *,
    schema: Schema | None = None,
    ignore: Names = (),
    categorical: Names = (),
    numeric: Names = (),
    missing: Codes | Mapping[str, Codes] = (),
    decimal: str | None = None,
    date_order: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    skip: int | None = None,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    """Read a table, working out its layout and what each column holds.

    Args:
        path: A CSV or similar, Parquet, JSON Lines, workbook, ARFF or C4.5 file; gzipped or not.
        schema: A model's `schema`, so that new rows are read as its training rows were.
        ignore: Columns to leave out.
        categorical: Columns to read as categories, exactly as they are written.
        numeric: Columns to read as numbers.
        missing: Values that stand for a gap, in every column or in a dict by column.
        decimal: "." or ",", for numbers that could be read with either.
        date_order: "dmy" or "mdy", for dates that could be read in either order.
        header: Whether the first row holds the column names.
        sheet: The sheet of a workbook.
        separator: What stands between the cells of a line.
        skip: How many lines come before the table.
        encoding: The encoding of a text file.
    """
    if not isinstance(path, str | os.PathLike):
        raise IfthenError(f"read takes the path of a file, not a {type(path).__name__}.")
    if not isinstance(schema, Schema | None):
        raise IfthenError("schema takes a model's schema, as in schema=rules.schema.")
    expected = tuple(column.name for column in schema.columns) if schema else ()
    cells = read_cells(path, Layout(header, sheet, separator, skip, encoding, expected))
    source = arrow_source(*cells)
    if schema and len(source.names) == len(schema.inputs):
        source = lined_up(source, schema)
    overrides = resolve_overrides(source.names, categorical, numeric, missing, decimal, date_order)
    ignored = find_names(ignore, source.names)
    return typed_frame(cells.table, source, overrides, ignored, schema, lenient=schema is not None)


def typed_frame(
    cells: pa.Table,
    source: Source,
    overrides: Overrides,
    ignored: Collection[str] = (),
    schema: Schema | None = None,
    lenient: bool = False,
) -> pd.DataFrame:
    """If `lenient`, a column that cannot be read keeps its cells as they are."""
    typist, known = Typist(source, overrides), _known_columns(source, schema)
    columns, spellings = {}, {}
    for position, name in enumerate(source.names):
        if name in ignored:
            continue
        try:
            column, values = _typed(typist, position, known.get(position))
        except IfthenError:
            if not lenient:
                raise
            # The rules may not need this column. If they do, predicting says what is wrong.
            columns[name] = cells.column(position).to_pandas()
            continue
        columns[name] = _as_pandas(column, values)
        if spelling := _spelling(column):
            spellings[name] = spelling
    frame = pd.DataFrame(columns, index=range(source.n_rows), copy=False)
    frame.attrs = {SPELLINGS: spellings} if spellings else {}
    return frame


def _known_columns(source: Source, schema: Schema | None) -> dict[int, Column]:
    if schema is None:
        return {}
    columns = schema.by_name()
    return {at: columns[name] for name, at in column_positions(source, schema.columns).items()}


def _typed(typist: Typist, position: int, known: Column | None) -> tuple[Column, Values]:
    return typist.infer(position) if known is None else (known, typist.conform(position, known))


def _as_pandas(column: Column, values: Values) -> Any:
    if isinstance(values, Coded):
        if column.kind == "category":
            return pd.Categorical.from_codes(values.codes, pd.Index(values.values, dtype=str))
        truths, gaps = values.codes == 1, values.codes < 0
        return pd.arrays.BooleanArray(truths, gaps) if gaps.any() else truths
    if column.kind == "date":
        return moments_of(values)
    are_whole = (np.abs(values) <= 2**53).all() and (values == np.round(values)).all()
    # Either way a copy, since Arrow's memory is read-only.
    return values.astype(np.int64 if are_whole else np.float64)


def _spelling(column: Column) -> dict[str, Any]:
    """Noted on the frame, so that a model learned from it reads later files in the same way."""
    fields = {"decimal": column.decimal, "date_order": column.date_order, "missing": column.missing}
    return {name: value for name, value in fields.items() if value}
