"""The other values of one row's cell that rules can tell apart, nearest first."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ifthen.rules.conditions import Category, Interval, Missing, Test
from ifthen.rules.decimals import exact, number_between, places
from ifthen.rules.model import EARLIEST, LATEST
from ifthen.rules.schema import BOOLEANS, Column, category_key
from ifthen.rules.table import Coded, Floats, Values

# Stands for any category that no rule names, where training has none to offer.
OTHER = "(something else)"
_DAY = 86_400
# A value's further digits would only make the step unreadably small.
_MOST_OWN_PLACES = 2
# As distances: a number moves by 2 at most, and by 1 when it falls to nothing.
_TO_CATEGORY, _TO_GAP = 1.0, 3.0


class Choices(NamedTuple):
    # The row's own value comes first.
    values: Values
    distances: Floats


def choices_for(column: Column, own: Values, tests: Sequence[Test]) -> Choices:
    """A gap is a choice only where a rule asks about gaps."""
    asks_for_gap = any(isinstance(test, Missing) for test in tests)
    if isinstance(own, Coded):
        return _categories(column, own, tests, asks_for_gap)
    value, intervals = float(own[0]), [test for test in tests if isinstance(test, Interval)]
    others = np.array(sorted(set(_near_ends(column, value, intervals)) - {value}))
    distances = _distances(column, value, others)
    if not intervals and math.isnan(value):
        others, distances = np.zeros(1), np.array([_TO_CATEGORY])
    order = distances.argsort(kind="stable")
    gap = [_TO_GAP] * (asks_for_gap and not math.isnan(value))
    return Choices(
        np.array([value, *others[order], *[np.nan] * len(gap)]),
        np.array([0, *distances[order], *gap]),
    )


def _categories(column: Column, own: Coded, tests: Sequence[Test], asks_for_gap: bool) -> Choices:
    def keyed(values: Sequence[str]) -> dict[str, str]:
        return {category_key(value, column.exact_case): value for value in values}

    held = [own.values[code] for code in own.codes.tolist() if code >= 0]
    named = keyed([v for test in tests if isinstance(test, Category) for v in test.values])
    known = keyed(
        BOOLEANS if column.kind == "boolean" else [*(column.categories or own.values), OTHER]
    )
    # Those that no rule names are all alike, so one will do.
    unnamed = [value for key, value in known.items() if key not in named][:1]
    values = tuple((keyed(held) | keyed(unnamed) | named | keyed(held)).values())
    codes = [*[-1] * (not held), *range(len(values)), *[-1] * (asks_for_gap and bool(held))]
    distances = [0.0, *(_TO_GAP if code < 0 else _TO_CATEGORY for code in codes[1:])]
    return Choices(Coded(np.array(codes), values), np.array(distances))


def _near_ends(column: Column, value: float, intervals: Sequence[Interval]) -> Iterator[float]:
    """Each threshold, and a step to either side in the last digit that is in use."""
    ends = {end for test in intervals for end in (test.low, test.high) if end is not None}
    own = [value] * math.isfinite(value)
    step = exact(1).scaleb(-max(places(ends), min(places(own), _MOST_OWN_PLACES)))
    if is_date := column.kind == "date":
        step = exact(1 if any(each % _DAY for each in (*ends, *own)) else _DAY)
    for end in ends:
        below = min(float(exact(end) - step), math.nextafter(end, -math.inf))
        above = max(float(exact(end) + step), math.nextafter(end, math.inf))
        yield from (n for n in (below, end, above) if not is_date or EARLIEST <= n <= LATEST)
    for test in intervals:
        if test.low is not None and test.high is not None and 0 < test.high - test.low <= step:
            yield number_between(test.low, test.high)


def _distances(column: Column, value: float, others: Floats) -> Floats:
    """As a share of the values' size; dates have no size, so a year stands in for it."""
    if not math.isfinite(value) or not len(others):
        return np.full(len(others), _TO_CATEGORY)
    if column.kind == "date":
        moves = np.abs(others - value)
        return np.divide(moves, max(365 * _DAY, moves.max()))
    size = max(abs(value), np.abs(others).max())
    return np.abs(np.divide(others, size) - value / size)
