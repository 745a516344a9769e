"""Typed tables: inferring a schema is one step, and applying it to new rows is another."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ifthen.data.categories import tidy
from ifthen.data.overrides import Overrides
from ifthen.data.screening import reason_to_set_aside
from ifthen.data.sources import Source, source_of
from ifthen.data.typist import Typist
from ifthen.messages import IfthenError, listing, name_key, nearest_name, remark
from ifthen.rules.schema import Column, Schema
from ifthen.rules.table import Coded, Table, Values

# Learning fills in a sparse matrix's zeros, at about 18 bytes a cell.
MOST_SPARSE_CELLS = 500_000_000


def infer_table(
    source: Source,
    overrides: Overrides | None = None,
    ignore: Collection[str] = (),
    screened: Collection[str] = (),
) -> Table:
    """Type the columns, less those in `ignore` and the identifiers among those `screened`."""
    if source.is_sparse and source.n_rows * len(source.names) > MOST_SPARSE_CELLS:
        raise IfthenError(
            f"A sparse matrix may have up to {MOST_SPARSE_CELLS:,} cells, zeros included, and this "
            f"one is {source.n_rows:,} by {len(source.names):,}; keep fewer columns."
        )
    typist = Typist(source, overrides)
    columns, values, set_aside = [], {}, dict.fromkeys(ignore, "ignored")
    for position, name in enumerate(source.names):
        if name in ignore:
            continue
        column, typed = typist.infer(position)
        if name in screened and (reason := reason_to_set_aside(column, typed, source.named)):
            set_aside[name] = reason
        else:
            columns.append(column)
            values[name] = typed
    in_order = {name: set_aside[name] for name in source.names if name in set_aside}
    return Table(
        Schema(tuple(columns), source.names, source.named), values, source.n_rows, in_order
    )


def remark_on_set_aside(table: Table, remedy: str) -> None:
    guessed = [f"{name!r} ({why})" for name, why in table.set_aside.items() if why != "ignored"]
    if guessed:
        remark(f"Set aside {', '.join(guessed)}; {remedy}.")


def require_cells(source: Source) -> None:
    shape = (source.n_rows, len(source.names))
    if 0 in shape:
        # scikit-learn's checks ask for this wording.
        what = "feature" if source.n_rows else "sample"
        raise IfthenError(f"Found 0 {what}(s) (shape={shape}) while a minimum of 1 is required.")


def require_a_column(table: Table) -> None:
    if not table.values:
        raise IfthenError("No column is left to learn from.")


def conform_table(
    data: Any, schema: Schema, needed: Sequence[Column], overrides: Overrides | None = None
) -> Table:
    """Find the needed columns in new rows, and read them as the schema says."""
    if isinstance(data, Table):
        return data
    source = lined_up(source_of(data), schema)
    typist, positions = Typist(source, overrides), column_positions(source, needed)
    absent = [column.name for column in needed if column.name not in positions]
    if absent:
        raise _absent(absent, source, schema)
    columns, values = schema.by_name(), {}
    for column in needed:
        name = column.name
        columns[name], values[name] = typist.conformed(positions[name], column)
    as_read = tuple(columns[column.name] for column in schema.columns)
    return Table(Schema(as_read, schema.inputs, schema.named), values, source.n_rows)


def joined(first: Table, second: Table) -> Table:
    """The rows of two tables that have the first one's schema."""
    values: dict[str, Values] = {}
    for column in first.schema.columns:
        upper, lower = first.values[column.name], second.values[column.name]
        if isinstance(upper, Coded) and isinstance(lower, Coded):
            values[column.name] = _joined_categories(upper, lower, column.exact_case)
        else:
            values[column.name] = np.concatenate([np.asarray(upper), np.asarray(lower)])
    return replace(first, values=values, n_rows=first.n_rows + second.n_rows)


def _joined_categories(upper: Coded, lower: Coded, exact_case: bool) -> Coded:
    if upper.values == lower.values:
        return Coded(np.concatenate([upper.codes, lower.codes]), upper.values)
    shifted = np.where(lower.codes < 0, -1, lower.codes.astype(np.int32) + len(upper.values))
    both = Coded(np.concatenate([upper.codes, shifted]), upper.values + lower.values)
    return tidy(both, exact_case)


def lined_up(source: Source, schema: Schema) -> Source:
    """Where either side has no names, columns are matched by position."""
    has_same_width = len(source.names) == len(schema.inputs)
    if not source.named and schema.inputs and not has_same_width:
        # scikit-learn's checks ask for this wording.
        given, wanted = len(source.names), len(schema.inputs)
        raise IfthenError(
            f"Columns without names are matched by position: X has {given} features, but ifthen is "
            f"expecting {wanted} features as input."
        )
    # A file without a header keeps x0, x1, ... as a frame, although its target may have been x0.
    is_renumbered = source.is_numbered and set(source.names) != set(schema.inputs)
    if has_same_width and (is_renumbered or not source.named):
        return replace(source, names=schema.inputs, named=True)
    if not schema.named and has_same_width and not set(schema.inputs) & set(source.names):
        return replace(source, names=schema.inputs)
    return source


def column_positions(source: Source, columns: Sequence[Column]) -> dict[str, int]:
    """Where each column is, if it is there: by its name, else whatever its case and spacing."""
    exact = {name: position for position, name in enumerate(source.names)}
    found = {column.name: exact[column.name] for column in columns if column.name in exact}
    if len(found) == len(columns):
        return found
    alike = defaultdict(list)
    for name in exact.keys() - found.keys():
        alike[name_key(name)].append(exact[name])
    for column in columns:
        if column.name not in found and len(alike[name_key(column.name)]) == 1:
            found[column.name] = alike[name_key(column.name)][0]
    return found


def _absent(absent: list[str], source: Source, schema: Schema) -> IfthenError:
    strangers = [name for name in source.names if name not in schema.by_name()]
    nearest = nearest_name(absent[0], strangers)
    hint = f"; is {nearest!r} meant to be {absent[0]!r}?" if nearest else "."
    return IfthenError(f"The rules test {listing(absent)}, which the data does not have{hint}")
