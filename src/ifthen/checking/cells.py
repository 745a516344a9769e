"""Each column cut into the few cells that the rules can tell apart, with a value from each.

Which cells pass a test is found by reading those values and matching them as `predict` would, so
the logic cannot disagree with it about ends, gaps or spellings.
"""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count, pairwise
from typing import Any

import numpy as np
import pandas as pd

from ifthen.checking.logic import Box, Clause, Part
from ifthen.data.dates import moments_of
from ifthen.data.tables import conform_table
from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Test, tests_in
from ifthen.rules.decimals import number_between
from ifthen.rules.matching import meeting
from ifthen.rules.model import EARLIEST, LATEST, Model, Rule
from ifthen.rules.schema import Column, Schema, category_key
from ifthen.rules.table import Table, gaps

_DAY, _MICROSECOND = 86400, 1e-6


class Cells:
    """A set of one column's cells is the bits of an integer. Gaps come last."""

    def __init__(self, model: Model) -> None:
        tests: dict[str, set[Test]] = defaultdict(set)
        for test in model.tests():
            tests[test.column].add(test)
        self._values: dict[str, list[Any]] = {}
        self._passing: dict[Test, int] = {}
        for column in model.tested_columns():
            self._values[column.name], table = _cells(column, tests[column.name])
            for test in tests[column.name]:
                bits = np.packbits(meeting(table, [test]), bitorder="little")
                self._passing[test] = int.from_bytes(bits.tobytes(), "little")

    @property
    def everything(self) -> Box:
        return {name: (1 << len(values)) - 1 for name, values in self._values.items()}

    def clause(self, rule: Rule) -> Clause:
        return tuple(map(self._part, rule.conditions))

    def row(self, box: Mapping[str, int]) -> dict[str, Any]:
        """The plainest row in a box: it has a gap or an unseen category only where it must."""
        return {
            name: self._values[name][(cells & -cells).bit_length() - 1]
            for name, cells in box.items()
        }

    def _part(self, condition: Condition) -> Part:
        least = condition.least if isinstance(condition, AtLeast) else 1
        return least, tuple((test.column, self._passing[test]) for test in tests_in([condition]))


def _cells(column: Column, tests: set[Test]) -> tuple[list[Any], Table]:
    given: Any
    if column.kind == "boolean":
        values: list[Any] = [False, True]
        given = pd.array([*values, None], "boolean")
    elif column.kind == "category":
        values = _categories(column, tests)
        given = [*values, None]
    elif column.kind == "number":
        values = list(_numbers(_ends(column, tests)))
        given = np.array([*values, np.nan])
    else:
        seconds = list(_moments(_ends(column, tests)))
        given = moments_of(np.array([*seconds, 0]))
        values, given[-1] = given[:-1].tolist(), np.datetime64("NaT")
    with warnings.catch_warnings(action="ignore"):
        table = conform_table(pd.DataFrame({column.name: given}), Schema((column,)), [column])
    # A value that stands for a gap is no cell of its own.
    known = np.flatnonzero(~gaps(table.values[column.name]))
    return [*(values[at] for at in known), None], table.take(np.append(known, len(values)))


def _categories(column: Column, tests: set[Test]) -> list[str]:
    named = sorted({value for test in tests if isinstance(test, Category) for value in test.values})
    keys = {category_key(v, column.exact_case): v for v in (*column.categories, *named)}
    taken = {*keys, *(category_key(code, column.exact_case) for code in column.missing)}
    others = (f"unseen {number}" if number else "unseen" for number in count())
    return [*keys.values(), next(other for other in others if other not in taken)]


def _ends(column: Column, tests: set[Test]) -> list[float]:
    """A gap code is an end too, or it might be picked to stand for the values around it."""
    ends = {end for test in tests if isinstance(test, Interval) for end in (test.low, test.high)}
    codes = pd.Series([code.replace(",", ".") for code in column.missing], dtype=object)
    if column.kind == "number":
        ends |= {code for code in pd.to_numeric(codes, errors="coerce") if math.isfinite(code)}
    else:
        moments = pd.to_datetime(codes, errors="coerce", format="mixed", utc=True).dropna()
        ends |= {moment.timestamp() for moment in moments}
    return sorted(float(end) for end in ends if end is not None) or [0.0]


def _numbers(ends: list[float]) -> Iterator[float]:
    """Each end, and a short number in each stretch beside one, if a float fits there."""
    for low, high in pairwise([-math.inf, *ends, math.inf]):
        near = [math.floor(low) + 1.0] if low > -math.inf else [math.ceil(high) - 1.0]
        middle = [number_between(low, high)] if math.isfinite(high - low) else [0.0]
        nearest = [math.nextafter(low, high) if low > -math.inf else math.nextafter(high, low)]
        # Past the largest float there is still infinity, which a table may hold.
        inside = [n for n in (*near, *middle, *nearest) if low < n < high or math.isinf(n)]
        yield from inside[:1]
        yield from [high] * (high < math.inf)


def _moments(ends: list[float]) -> Iterator[float]:
    """The same for dates, which are whole microseconds within the calendar."""
    for low, high in pairwise([-math.inf, *ends, math.inf]):
        steps = (_DAY, 1, 1e-3, 1e-4, _MICROSECOND)
        if low > -math.inf:
            near = [(math.floor(low / step) + n) * step for step in steps for n in (1, 2)]
        else:
            near = [(math.ceil(high / step) - 1) * step for step in steps]
        inside = (round(n, 6) for n in near)
        yield from [n for n in inside if low < n < high and EARLIEST <= n < LATEST + 1][:1]
        yield from [high] * (high < math.inf)
