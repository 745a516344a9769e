"""The tests that detectors are made of, and those that guard each column's borders."""

import math
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ifthen.learners.immune.antigens import extent
from ifthen.rules.conditions import Category, Interval, Missing, Test
from ifthen.rules.model import EARLIEST, LATEST
from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Floats, Table, gaps
from ifthen.search.thresholds import threshold_test

# Cuts leave these shares of the rows in each tail.
_TAILS = np.array([0.001, 0.003, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5])
_MOST_CATEGORIES = 64
_MOST_LISTED = 12


def genes_of(normal: Table) -> list[Test]:
    """Tests that differ little are neighbours, so that a small step is a small mutation."""
    genes: list[Test] = []
    for column in normal.schema.columns:
        values = normal.values[column.name]
        missing = gaps(values)
        if missing.all():
            continue
        if isinstance(values, Coded):
            genes += _category_genes(column, values)
        else:
            genes += _number_genes(column, np.sort(values[~missing]))
        if missing.any():
            genes += [Missing(column.name), Missing(column.name, negated=True)]
    return genes


def _category_genes(column: Column, values: Coded) -> list[Test]:
    common = _commonest_first(values)[:_MOST_CATEGORIES]
    equal: list[Test] = [Category(column.name, (value,)) for value in common]
    if len(common) == 2:
        return equal
    others: list[tuple[str, ...]] = [(value,) for value in common[1:_MOST_LISTED]]
    others += [tuple(sorted(common[:n])) for n in range(1, min(len(common), _MOST_LISTED))]
    return equal + [Category(column.name, listed, negated=True) for listed in others]


def _commonest_first(values: Coded) -> list[str]:
    pairs = sorted(zip((-values.counts()).tolist(), values.values, strict=True))
    return [value for uses, value in pairs if uses]


def _number_genes(column: Column, in_order: Floats) -> list[Test]:
    distinct = np.unique(in_order)
    quantiles = in_order[(np.append(_TAILS, 1 - _TAILS) * len(in_order)).astype(np.intp)]
    # A cut on each side of a quantile parts a value that many rows share from both neighbours.
    uses = in_order.searchsorted(quantiles, "right") - in_order.searchsorted(quantiles)
    above = distinct.searchsorted(quantiles)
    above = np.union1d(above, above[uses > 0.05 * len(in_order)] + 1)
    pairs = [(distinct[at - 1], distinct[at]) for at in above if 0 < at < len(distinct)]
    whole = bool((distinct == distinct.round()).all())
    lower, upper = (
        [threshold_test(column, (float(a), float(b)), whole, upward) for a, b in pairs]
        for upward in (False, True)
    )
    return [*lower, *upper]


def _beyond(column: Column, values: Floats, margin: float, upward: bool) -> list[Interval]:
    """A test for values past one end, by about `margin` of the range; none if it has no room."""
    low, high = extent(values)
    step = margin * (high - low or abs(high) or 1) * (1 if upward else -1)
    end = high if upward else low
    near, far = end + step / 2, end + step * 1.5
    is_past = np.nanmax(values) < near if upward else near < np.nanmin(values)
    if not is_past or (column.kind == "date" and not EARLIEST < far < LATEST):
        return []
    return [threshold_test(column, (min(near, far), max(near, far)), False, upward)]


def borders_of(normal: Table) -> Iterator[Test]:
    """Tests for what no normal row comes near: far numbers, new categories and first gaps."""
    # The fewer the rows, the less their extremes say about the true range.
    margin = min(max(5 / math.sqrt(normal.n_rows), 0.1), 1)
    for column in normal.schema.columns:
        values = normal.values[column.name]
        missing = gaps(values)
        if missing.all():
            continue
        tests: list[Interval] | list[Category]
        if isinstance(values, Coded):
            tests = _unseen(column, values)
        else:
            tests = _number_borders(column, values, margin)
        yield from tests[:-1]
        yield from (replace(test, or_missing=not missing.any()) for test in tests[-1:])


def _number_borders(column: Column, values: Floats, margin: float) -> list[Interval]:
    distinct = set(np.unique(values[~np.isnan(values)]))
    if distinct <= {0, 1}:
        # A column that is always 0 may be a rare flag, or a count of something that goes wrong.
        return _beyond(column, np.array([0.0, 1.0]), 1, True) if distinct == {0} else []
    lower = _beyond(column, values, margin, False)
    if column.kind != "date" and lower and (lower[0].high or 0) < 0 <= min(distinct):
        # Amounts are never negative, however wide their range.
        lower = [Interval(column.name, None, 0.0, False, False)]
    return lower + _beyond(column, values, margin, True)


def _unseen(column: Column, values: Coded) -> list[Category]:
    seen = tuple(sorted(_commonest_first(values)))
    # Where categories occur just once, new ones are to be expected.
    is_open = len(seen) > _MOST_LISTED or (values.counts() == 1).sum() > 0.01 * len(values.codes)
    if is_open or (column.kind == "boolean" and len(seen) == 2):
        return []
    return [Category(column.name, seen, negated=True)]
