"""The bins that rules are made of. Outer bins are unbounded, and later rows can add bins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.lcs.cuts import MOST_BINS, new_cuts
from ifthen.learners.relief.scores import MOST_DISCRETE_VALUES
from ifthen.messages import IfthenError, option
from ifthen.rules.conditions import Category, Condition, Interval
from ifthen.rules.decimals import number_between
from ifthen.rules.schema import Column, category_key
from ifthen.rules.table import Coded, Floats, Indices, Mask, Table, Values
from ifthen.search.bitsets import Ints
from ifthen.search.thresholds import date_between

# Inserting a rule touches every bin of its columns.
MOST_CATEGORIES = 5_000


@dataclass(frozen=True)
class Axis:
    """One column's bins, numbered from 1."""

    column: Column
    cuts: tuple[float, ...] = ()
    categories: tuple[str, ...] = ()

    @property
    def n_bins(self) -> int:
        return len(self.cuts) + 1 if self.column.is_ordered else len(self.categories)

    def extended(self, values: Values, answers: Floats | Indices | None = None) -> "Axis":
        if isinstance(values, Coded):
            return Axis(self.column, categories=self._with_new(values))
        return Axis(self.column, cuts=self._finer(values, answers))

    def bins_of(self, values: Values) -> NDArray[np.uint16]:
        """Gaps, and categories that have no bin, are 0."""
        if isinstance(values, Coded):
            known = {self._key(value): at for at, value in enumerate(self.categories, 1)}
            by_code = [*(known.get(self._key(value), 0) for value in values.values), 0]
            return np.array(by_code, np.uint16)[values.codes]
        bins = np.searchsorted(self.cuts, values, "right" if self._is_date else "left") + 1
        return np.where(np.isnan(values), 0, bins).astype(np.uint16)

    def condition(self, low: int, high: int) -> Condition:
        if not self.column.is_ordered:
            return Category(self.column.name, self.categories[low - 1 : high])
        above = self.cuts[low - 2] if low > 1 else None
        below = self.cuts[high - 1] if high < self.n_bins else None
        closed = self._is_date and above is not None, not self._is_date and below is not None
        return Interval(self.column.name, above, below, *closed)

    @property
    def _is_date(self) -> bool:
        return self.column.kind == "date"

    def _key(self, value: str) -> str:
        return category_key(value, self.column.exact_case)

    def _with_new(self, coded: Coded) -> tuple[str, ...]:
        known = set(map(self._key, self.categories))
        used = (value for value, uses in zip(coded.values, coded.counts(), strict=True) if uses)
        every = (*self.categories, *(value for value in used if self._key(value) not in known))
        if len(every) > MOST_CATEGORIES:
            raise IfthenError(
                f"Column {self.column.name!r} has {len(every):,} categories, and the limit "
                f"here is {MOST_CATEGORIES:,}; give {option('ignore', self.column.name)}."
            )
        return every

    def _finer(self, values: Floats, answers: Floats | Indices | None) -> tuple[float, ...]:
        known = ~np.isnan(values)
        values, answers = values[known], None if answers is None else answers[known]
        pairs = new_cuts(values, self.bins_of(values), answers, MOST_BINS - self.n_bins).tolist()
        whole = bool((values == np.round(values)).all())
        between = date_between if self._is_date else partial(number_between, whole=whole)
        new = (between(low, high) for low, high in pairs)
        return tuple(sorted({*self.cuts, *new}))


class Grid:
    def __init__(self, axes: Iterable[Axis]) -> None:
        self.axes = tuple(axes)
        self.n_bins = np.array([axis.n_bins for axis in self.axes], np.int32)
        self.ordered = np.array([axis.column.is_ordered for axis in self.axes], np.bool_)

    @property
    def continuous(self) -> Mask:
        return self.ordered & (self.n_bins > MOST_DISCRETE_VALUES)

    @property
    def names(self) -> list[str]:
        return [axis.column.name for axis in self.axes]

    def extended(self, table: Table, answers: Floats | Indices) -> "Grid":
        return Grid(axis.extended(table.values[axis.column.name], answers) for axis in self.axes)

    def columns_of(self, table: Table) -> NDArray[np.uint16]:
        """A row of bins for each column."""
        return np.array([axis.bins_of(table.values[axis.column.name]) for axis in self.axes])

    def conditions(self, tests: Iterable[Sequence[int]]) -> tuple[Condition, ...]:
        """In order of name, so that rules on the same columns read alike."""
        in_order = sorted(tests, key=lambda test: _natural(self.axes[test[0]].column.name))
        return tuple(self.axes[column].condition(low, high) for column, low, high in in_order)

    def sizes(self, tests: Ints) -> Ints:
        """How many conditions each test prints as."""
        column, low, high = np.moveaxis(tests, -1, 0)
        return np.where(self.ordered[column] & (low > 1) & (high < self.n_bins[column]), 2, 1)

    def carry_over(self, tests: Ints, coarser: "Grid") -> None:
        """Renumber tests that were made on a coarser grid, so that they mean what they did."""
        for column, (old, new) in enumerate(zip(coarser.axes, self.axes, strict=True)):
            if old.cuts != new.cuts:
                last_bins = np.array([0, *(np.searchsorted(new.cuts, old.cuts) + 1), new.n_bins])
                own = tests[..., 0] == column
                low, high = tests[own, 1:].clip(1, old.n_bins).T
                tests[own, 1], tests[own, 2] = last_bins[low - 1] + 1, last_bins[high]


def _natural(name: str) -> tuple[str, int, str]:
    """x2 comes before x10."""
    return name.rstrip("0123456789").casefold(), len(name), name
