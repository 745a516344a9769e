"""Whatever users give, as baskets, or as a table whose values are still to be made into items."""

import os
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ifthen.data.baskets import matrices, packed
from ifthen.data.baskets.columns import Columns
from ifthen.data.baskets.documents import json_lists
from ifthen.data.baskets.files import read_file
from ifthen.data.baskets.lists import listed
from ifthen.data.baskets.long import joined, keys_of_lists, long_baskets, long_columns
from ifthen.data.baskets.names import are_item_slots
from ifthen.data.baskets.reading import Reading
from ifthen.data.baskets.stored import Baskets, without_items
from ifthen.data.files import Layout
from ifthen.data.sources import arrow_source
from ifthen.data.tables import infer_table, remark_on_set_aside
from ifthen.messages import IfthenError, option, remark
from ifthen.rules.table import Table

_RESULTS = {"support", "itemsets"}, {"support", "antecedents", "consequents"}


class Mixed(NamedTuple):
    """The columns that are an item each, and the others."""

    flags: Baskets
    table: Table


def taken(data: Any, reading: Reading, layout: Layout) -> Baskets | Mixed:
    if isinstance(data, str | os.PathLike):
        if (lists := json_lists(data, layout.encoding)) is not None:
            return taken(lists, reading, Layout())
        named = (str(name) for name in (*reading.basket_columns, reading.item) if name is not None)
        found = read_file(data, replace(layout, expected=tuple(named)), reading)
        return found if isinstance(found, Baskets) else _from_table(arrow_source(*found), reading)
    if layout != Layout():
        raise IfthenError("header, sheet, separator, skip and encoding are only for files.")
    is_plain = reading in (Reading(), Reading("matrix"))
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data):
        if not is_plain:
            raise IfthenError("A sparse matrix is taken as it is, and has no options for reading.")
        return matrices.from_sparse(data)
    if isinstance(data, pd.DataFrame) and is_plain and matrices.is_flag_frame(data):
        return matrices.from_flag_frame(data)
    if is_plain and matrices.is_flag_array(data):
        return matrices.from_flag_array(data)
    if isinstance(data, pd.Series) and data.index.name and all(map(pd.api.types.is_scalar, data)):
        data = data.to_frame(data.name or "item")
    if len(getattr(data, "shape", ())) == 2 or hasattr(type(data), "collect"):
        return _from_table(data, reading)
    if isinstance(data, Mapping):
        return _from_mapping(data, reading)
    if not isinstance(data, Iterable):
        raise IfthenError(f"Expected baskets, a table or a path, not a {type(data).__name__}.")
    return _from_sequence(_as_list(data), reading)


def _as_list(data: Any) -> list[Any]:
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(data, method):
            return list(getattr(data, method)())
    return data if isinstance(data, list) else list(data)


def _from_mapping(data: Mapping[Any, Any], reading: Reading) -> Baskets | Mixed:
    """Each basket under its name, or each column under its name."""
    values = list(data.values())
    sizes = {len(v) if isinstance(v, list | tuple | np.ndarray | pd.Series) else -1 for v in values}
    are_columns = len(sizes) == 1 and -1 not in sizes and all(isinstance(k, str) for k in data)
    if reading.layout == "lists" or not are_columns:
        return listed(values)
    found = _from_table(data, reading)
    if reading == Reading() and isinstance(found, Baskets) and found.layout == "lists":
        raise IfthenError(
            f"The dict's values may be baskets or columns; give {option('layout', 'lists')} for "
            "baskets, or make a frame of the columns."
        )
    return found


def _from_sequence(rows: list[Any], reading: Reading) -> Baskets | Mixed:
    if reading not in (Reading(), Reading("lists")):
        if (
            reading.layout in (None, "lists")
            and not reading.names_columns
            and not _are_records(rows)
        ):
            raise IfthenError(
                "Lists of items are taken as they are, and have no options for reading."
            )
        return _from_table(rows, reading)
    if reading.layout is None and _are_records(rows):
        return _from_table(rows, reading)
    baskets = listed(rows)
    if reading.layout is None and _is_matrix(baskets, rows):
        remark(
            f"Took the lists of 0 and 1 as a matrix; {option('layout', 'lists')} makes them items."
        )
        return _from_table(rows, Reading("matrix"))
    if reading.layout is None and _are_pairs(baskets):
        remark("Took each pair as a basket; basket=0, item=1 takes it as a basket's item.")
    if reading.layout is None and _are_words_and_zeros(baskets):
        remark(f"Took 0 as padding; {option('layout', 'lists')} makes it an item.")
        return without_items(baskets, {0})
    return baskets


def _are_words_and_zeros(baskets: Baskets) -> bool:
    others = [item for item in baskets.items if not isinstance(item, str)]
    is_even = len(np.unique(np.diff(baskets.starts))) == 1
    return is_even and others == [0] and len(baskets.items) > 1


def _are_pairs(baskets: Baskets) -> bool:
    """Whether each has two items, and no item is both a first and a second."""
    if not 2 < len(baskets.codes) == 2 * baskets.n_baskets or (np.diff(baskets.starts) != 2).any():
        return False
    return not np.isin(baskets.codes[::2], baskets.codes[1::2]).any()


def _are_records(rows: list[Any]) -> bool:
    """Dicts with the same keys are a table's rows. Others give amounts by item."""
    return bool(rows) and all(isinstance(r, Mapping) and r.keys() == rows[0].keys() for r in rows)


def _is_matrix(baskets: Baskets, rows: Collection[Any]) -> bool:
    if not 0 < len(baskets.items) <= 2 or not set(baskets.items) <= {0, 1}:
        return False
    sizes = np.diff(baskets.starts)
    return bool((sizes == sizes[0]).all()) and any(len(set(row)) < len(row) for row in rows)


def _from_table(data: Any, reading: Reading) -> Baskets | Mixed:
    columns, layout = Columns(data, reading), reading.layout
    if layout is None and reading.item is None and any(own <= {*columns.names} for own in _RESULTS):
        raise already_mined()
    if not columns.names or not columns.n_rows:
        return listed([])
    flags = (
        {}
        if layout not in (None, "matrix") or reading.names_columns
        else matrices.item_columns(columns)
    )
    if len(flags) < 2 and _index_names_baskets(data, reading):
        return _from_table(data.reset_index(), reading)
    if not flags and layout not in ("matrix", "table") and (baskets := _listed_in(columns)):
        return baskets
    holders = list(flags.values())
    baskets = matrices.from_holders(list(map(columns.label, flags)), holders, columns.n_rows)
    ids = [name for name in columns.names[:1] if flags and matrices.names_rows(columns, name)]
    screened = set(columns.names) - columns.kept
    table = infer_table(
        columns.source, columns.overrides, {*columns.ignored, *flags, *ids}, screened
    )
    table.set_aside.update({name: "an identifier" for name in ids if name not in flags})
    remark_on_set_aside(table, f"{option('keep')} makes items of one")
    return Mixed(baskets, table) if table.values or not flags else baskets


def already_mined() -> IfthenError:
    return IfthenError(
        "These are the results of mining, not baskets; pass the baskets themselves, since "
        "mine_rules finds the itemsets that it needs."
    )


def _index_names_baskets(data: Any, reading: Reading) -> bool:
    """Whether a frame's index is asked for by name, or has a name and repeats itself."""
    if not isinstance(data, pd.DataFrame) or reading.layout in ("matrix", "table"):
        return False
    levels, asked = data.index.names, [*reading.basket_columns, reading.item]
    if any(level is None or level in data.columns for level in levels):
        return False
    if reading.basket_columns or isinstance(reading.item, int):
        return any(level in asked for level in levels)
    return bool(data.index.get_level_values(0).has_duplicates)


def _listed_in(columns: Columns) -> Baskets | None:
    """The baskets of a table whose cells are items."""
    reading = columns.reading
    if reading.layout != "long" and (name := packed.column_of_lists(columns)):
        return joined(packed.from_column(columns, name), columns, keys_of_lists(columns))
    is_wide = reading.item is None and are_item_slots(columns.names)
    if reading.layout != "lists" and not is_wide and (found := long_columns(columns)):
        return long_baskets(columns, *found)
    rows = packed.from_rows(columns)
    return rows and joined(rows, columns, list(map(columns.find, reading.basket_columns)))
