"""From tests on ranks to conditions on values, with thresholds that are easy to read."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ifthen.rules.conditions import Category, Condition, Interval, Missing, Test, merge
from ifthen.rules.decimals import number_between
from ifthen.rules.schema import Column
from ifthen.rules.table import Floats
from ifthen.search.encoding import Encoded
from ifthen.search.histograms import GAP, TOP

_CALENDAR_UNITS: tuple[Any, ...] = ("Y", "M", "D", "h", "m", "s", "ms", "us")


class Decoder:
    def __init__(self, encoded: Encoded) -> None:
        self._encoded = encoded
        self._whole: dict[int, bool] = {}

    def conditions(self, tests: Iterable[Sequence[int]]) -> tuple[Condition, ...]:
        return merge(self.test(*test) for test in tests)

    def test(self, position: int, low: int, high: int, negated: int = 0) -> Test:
        column, values = self._encoded.columns[position], self._encoded.values[position]
        if (low, high) in ((GAP, GAP), (0, TOP)):
            return Missing(column.name, negated=high == TOP)
        if isinstance(values, tuple):
            return Category(column.name, (values[low],), bool(negated))
        below = high if low == 0 else low - 1
        pair = float(values[below]), float(values[below + 1])
        return threshold_test(column, pair, self._is_whole(position, values), upward=low > 0)

    def _is_whole(self, position: int, values: Floats) -> bool:
        if position not in self._whole:
            self._whole[position] = bool((values == np.round(values)).all())
        return self._whole[position]


def threshold_test(
    column: Column, pair: tuple[float, float], whole: bool, upward: bool
) -> Interval:
    """A test that parts two values, and holds for the higher one if `upward`."""
    # A number belongs with what lies below it, and a date with what comes after it.
    is_date = column.kind == "date"
    cut = date_between(*pair) if is_date else number_between(*pair, whole)
    if upward:
        return Interval(column.name, low=cut, low_closed=is_date)
    return Interval(column.name, high=cut, high_closed=not is_date)


def date_between(early: float, late: float) -> float:
    """The roundest moment after `early` and no later than `late`, nearest to their middle."""
    epoch = np.datetime64(0, "us")
    middle = epoch + np.timedelta64(round((early + late) / 2 * 1e6), "us")
    for unit in _CALENDAR_UNITS:
        start: Any = middle.astype(f"datetime64[{unit}]")
        moments = sorted((start, start + np.timedelta64(1, unit)), key=lambda m: abs(m - middle))
        for moment in moments:
            seconds = float((moment - epoch) / np.timedelta64(1, "s"))
            if early < seconds <= late:
                return seconds
    return late
