"""A table's rows as baskets, whose items are conditions."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ifthen.learners.association.database import Lists
from ifthen.rules.conditions import Category, Interval, Missing, Test
from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Floats, Indices, Table
from ifthen.search.thresholds import threshold_test

# Given a column's values, with NaN for gaps: rising pairs of values, to cut between each.
Cutter = Callable[[Floats], Floats]


class Itemised(NamedTuple):
    items: list[Test]
    baskets: Lists


def itemised(table: Table, cutter: Cutter, with_gaps: bool = False) -> Itemised:
    """Each row has at most one item for each column. `with_gaps` makes `is missing` an item."""
    items: list[Test] = []
    codes = np.empty((table.n_rows, len(table.schema.columns)), np.int32)
    for column, out in zip(table.schema.columns, codes.T, strict=True):
        values = table.values[column.name]
        own: list[Test]
        if isinstance(values, Coded):
            own, places = [Category(column.name, (value,)) for value in values.values], values.codes
        else:
            own, places = _intervals(column, values, cutter(values))
        gap = len(items) + len(own) if with_gaps else -1
        out[:] = np.where(places < 0, gap, places.astype(np.int32) + len(items))
        items += [*own, *[Missing(column.name)] * with_gaps]
    starts = np.concatenate([[0], (codes >= 0).sum(axis=1).cumsum()])
    return Itemised(items, Lists(starts, codes[codes >= 0]))


def _intervals(column: Column, values: Floats, pairs: Floats) -> tuple[list[Test], Indices]:
    if not len(pairs):
        return [], np.full(len(values), -1)
    gaps = np.isnan(values)
    is_whole = bool((values == np.round(values))[~gaps].all())
    above, below = (
        [threshold_test(column, (low, high), is_whole, upward) for low, high in pairs.tolist()]
        for upward in (True, False)
    )
    inner = (_between(low, high) for low, high in zip(above, below[1:], strict=False))
    cuts, side = [test.low for test in above], "right" if above[0].low_closed else "left"
    places = np.searchsorted(np.array(cuts), values, side)  # type: ignore[call-overload]
    return [below[0], *inner, above[-1]], np.where(gaps, -1, places)


def _between(above: Interval, below: Interval) -> Interval:
    return replace(above, high=below.high, high_closed=below.high_closed)
