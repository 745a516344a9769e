"""`ifthen.read_baskets`."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from ifthen.data.baskets.given import already_mined, taken
from ifthen.data.baskets.reading import Reading
from ifthen.data.baskets.stored import Baskets
from ifthen.data.files import Layout
from ifthen.data.overrides import Codes, Names
from ifthen.learners import settings
from ifthen.learners.association.results import Found
from ifthen.learners.baskets.binning import with_conditions
from ifthen.messages import IfthenError


def read_baskets(
    data: Any,
    *,
    layout: str | None = None,
    basket: Hashable | Sequence[Hashable] = None,
    item: Hashable = None,
    columns: Collection[Hashable] | None = None,
    bins: int = 4,
    exact: bool = False,
    ignore: Names = (),
    keep: Names = (),
    categorical: Names = (),
    numeric: Names = (),
    missing: Codes | Mapping[Any, Codes] = (),
    decimal: str | None = None,
    date_order: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    skip: int | None = None,
    encoding: str = "utf-8",
) -> Baskets:
    """Baskets that `mine_itemsets` and `mine_rules` can take again and again.

    Args:
        data: Lists of items, a matrix, a table, or the path of a file.
        layout: "lists" if each row lists its items, "long" if each row has one item of a basket,
            "matrix" if each item has a column, or "table" to make an item of each column's value.
        basket: The column, or columns, that say which basket a row belongs to.
        item: The column that holds the items.
        columns: The items that the columns of a sparse matrix or an array stand for.
        bins: The most intervals for a table's column of numbers or dates.
        exact: Whether to keep apart items that differ in letter case, and keep padding like `NA`.
        keep: Columns to use although they look like identifiers or free text.

    The other parameters are described at `ifthen.read`.
    """
    settings.require("bins", bins, settings.whole(2))
    if isinstance(data, Found):
        raise already_mined()
    if columns is not None:
        _require_a_name_each(data, columns)
        layout = "matrix"
    named = ignore, keep, categorical, numeric
    reading = Reading(layout, basket, item, exact, *named, missing, decimal, date_order)
    place = Layout(header, sheet, separator, skip, encoding)
    if isinstance(data, Baskets):
        if (reading, place) != (Reading(), Layout()):
            raise IfthenError("These baskets are already read; give the options to read_baskets.")
        return data
    found = taken(data, reading, place)
    baskets = found if isinstance(found, Baskets) else with_conditions(found, bins)
    if columns is None:
        return baskets
    names: dict[Hashable, Hashable] = dict(enumerate(pd.Index(list(columns)).tolist()))
    return baskets._replace(items=[names[position] for position in baskets.items])


def _require_a_name_each(matrix: Any, columns: Collection[Hashable]) -> None:
    shape: tuple[int, ...] = getattr(matrix, "shape", ())
    if len(shape) != 2 or hasattr(matrix, "columns"):
        raise IfthenError("columns names the columns of a sparse matrix or an array.")
    if not len(columns) == len(set(columns)) == shape[1]:
        raise IfthenError(f"columns needs {shape[1]:,} different names, one for each column.")
