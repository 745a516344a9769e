"""A column as the axis of a plot, on which a condition takes up some stretches."""

import math
from datetime import timedelta
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from ifthen.formats.phrases import EPOCH
from ifthen.plots import canvas
from ifthen.rules.conditions import Category, Interval, Missing, Test
from ifthen.rules.model import EARLIEST, LATEST
from ifthen.rules.schema import BOOLEANS, Column, category_key
from ifthen.rules.table import Coded, Floats, Values

Stretch = tuple[float, float]
_MOST_CATEGORIES = 12
_DAY = 86_400


class Ordered:
    """Numbers or dates, over the thresholds and all but the extremes of the rows."""

    def __init__(self, column: Column, tests: list[Test], values: Values | None) -> None:
        self._is_date = column.kind == "date"
        intervals = [test for test in tests if isinstance(test, Interval)]
        ends = [end for test in intervals for end in (test.low, test.high) if end is not None]
        least_room = 30 * _DAY if self._is_date else abs(ends[0]) / 2 if ends else 0
        known = values[np.isfinite(values)] if isinstance(values, np.ndarray) else np.zeros(0)
        # Whole numbers are spread over a cell each, and boxes end between the cells.
        self._is_whole = not self._is_date and len(known) > 0 and not (known % 1).any()
        marks = [*ends, *(np.quantile(known, [0.01, 0.99]) if len(known) else ())] or [0.0]
        spread = max(marks) - min(marks) or least_room or 1
        # Whatever lies beyond a threshold needs room to be seen.
        room = spread * (0.08 if len(known) else 0.4)
        marks += [end + side * room for end in ends or marks for side in (-1, 1)]
        low, *_, high = MaxNLocator(12).tick_values(min(marks), max(marks))
        if self._is_whole:
            low, high = np.ceil(low) - 0.5, np.floor(high) + 0.5
        self.limits: Stretch = (
            (max(low, EARLIEST), min(high, LATEST)) if self._is_date else (low, high)
        )

    def stretches(self, test: Test | None) -> list[Stretch]:
        low, high = self.limits
        if not isinstance(test, Interval):
            return [] if test and test.or_missing else [self.limits]
        if test.low is not None:
            low = self._edge(test.low, is_below=test.low_closed)
        if test.high is not None:
            high = self._edge(test.high, is_below=not test.high_closed)
        half = (self.limits[1] - self.limits[0]) / 60 * (low == high)
        return [(low - half, high + half)]

    def _edge(self, threshold: float, is_below: bool) -> float:
        if not self._is_whole:
            return threshold
        return math.ceil(threshold) - 0.5 if is_below else math.floor(threshold) + 0.5

    def places(self, values: Values, random: np.random.Generator) -> Floats:
        assert not isinstance(values, Coded)
        return values + random.uniform(-0.35, 0.35, len(values)) * self._is_whole

    def mark(self, axis: Axis) -> None:
        if not self._is_date:
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=self._is_whole))
            canvas.in_numbers(axis)
            return
        first, last = (EPOCH + timedelta(seconds=end) for end in self.limits)
        # Matplotlib's dates have no type annotations.
        calendar: Any = dates
        days = calendar.AutoDateLocator(minticks=2, maxticks=6).tick_values(first, last)
        moments = [moment.replace(tzinfo=None) for moment in calendar.num2date(days)]
        layout = "%Y-%m-%d" if (last - first).days > 5 else "%m-%d %H:%M"
        seconds = [(moment - EPOCH).total_seconds() for moment in moments]
        axis.set_ticks(seconds, [f"{moment:{layout}}" for moment in moments], fontsize="small")


class Categories:
    """A band for each category that the rules name, and one for all the others."""

    def __init__(self, column: Column, tests: list[Test]) -> None:
        self._exact_case = column.exact_case
        named = [value for test in tests if isinstance(test, Category) for value in test.values]
        is_boolean = column.kind == "boolean"
        by_key = {self._key(value): value for value in (BOOLEANS if is_boolean else named)}
        self._keys = sorted(list(by_key)[:_MOST_CATEGORIES])
        seen = set(map(self._key, column.categories))
        has_others = not is_boolean and not (seen and seen <= set(self._keys))
        self._names = [by_key[key] for key in self._keys] + ["(others)"] * has_others
        self.limits: Stretch = (0, len(self._names))

    def stretches(self, test: Test | None) -> list[Stretch]:
        if not isinstance(test, Category):
            return [] if isinstance(test, Missing) and test.or_missing else [self.limits]
        listed = set(map(self._key, test.values))
        keys = [*self._keys, None][: len(self._names)]
        edges = np.diff([0, *((key in listed) != test.negated for key in keys), 0])
        return list(np.flatnonzero(edges).reshape(-1, 2))

    def places(self, values: Values, random: np.random.Generator) -> Floats:
        assert isinstance(values, Coded)
        bands = {key: at for at, key in enumerate(self._keys)}
        by_code = np.array([*(bands.get(self._key(v), len(bands)) for v in values.values), np.nan])
        return np.asarray(by_code[values.codes] + random.uniform(0.15, 0.85, len(values.codes)))

    def mark(self, axis: Axis) -> None:
        names = [canvas.plain(name, 16) for name in self._names]
        axis.set_ticks(np.arange(len(names)) + 0.5, names)
        if axis is axis.axes.xaxis and len(names) * max(map(len, names)) > 48:
            axis.set_tick_params(labelrotation=90)

    def _key(self, value: str) -> str:
        return category_key(value, self._exact_case)


Scale = Ordered | Categories
