"""The tests that rules are made of. A gap fails a test unless the test says otherwise."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce

from msgspec.structs import replace

from ifthen.messages import IfthenError
from ifthen.rules.plain import Plain


class Interval(Plain, frozen=True, tag="interval"):
    """A number or a date lies between two ends; None is no end."""

    column: str
    low: float | None = None
    high: float | None = None
    low_closed: bool = False
    high_closed: bool = False
    or_missing: bool = False

    def __post_init__(self) -> None:
        ends = [end for end in (self.low, self.high) if end is not None]
        if not ends or not all(map(math.isfinite, ends)):
            raise IfthenError(f"A test on {self.column!r} needs a finite threshold.")
        if len(ends) == 2 and ends[0] >= ends[1] and not self.is_point:
            raise _impossible(self.column)

    @property
    def is_point(self) -> bool:
        return self.low == self.high and self.low_closed and self.high_closed

    @property
    def size(self) -> int:
        ends = (self.low is not None) + (self.high is not None)
        return ends - self.is_point + self.or_missing


class Category(Plain, frozen=True, tag="category"):
    """A value is one of `values`, or, when negated, is any other known value."""

    column: str
    values: tuple[str, ...]
    negated: bool = False
    or_missing: bool = False

    def __post_init__(self) -> None:
        if not self.values:
            raise _impossible(self.column)

    @property
    def size(self) -> int:
        return len(self.values) + self.or_missing


class Missing(Plain, frozen=True, tag="missing"):
    """A value is missing, or, when negated, is known."""

    column: str
    negated: bool = False

    @property
    def or_missing(self) -> bool:
        return not self.negated

    @property
    def size(self) -> int:
        return 1


Test = Interval | Category | Missing


class AtLeast(Plain, frozen=True, tag="at_least"):
    """At least `least` of the tests hold."""

    least: int
    tests: tuple[Test, ...]

    def __post_init__(self) -> None:
        if not 1 <= self.least <= len(self.tests):
            raise IfthenError(f"At least {self.least} of {len(self.tests)} tests is not a test.")

    @property
    def size(self) -> int:
        return sum(test.size for test in self.tests)


Condition = Test | AtLeast


def tests_in(conditions: Iterable[Condition]) -> Iterator[Test]:
    for condition in conditions:
        yield from condition.tests if isinstance(condition, AtLeast) else (condition,)


def signs_for(conditions: Iterable[Condition], trends: Mapping[str, int]) -> set[int]:
    """The signs that monotone columns, each 1 or -1, ask of a rule's points."""
    return {
        side * trends[test.column]
        for test in tests_in(conditions)
        if isinstance(test, Interval) and test.column in trends
        for side, end in ((1, test.low), (-1, test.high))
        if end is not None
    }


def negate(condition: Condition) -> Condition:
    """What exactly the other rows meet, gaps included."""
    if isinstance(condition, AtLeast):
        tests = tuple(map(negate_test, condition.tests))
        return AtLeast(len(tests) - condition.least + 1, tests)
    return negate_test(condition)


def negate_test(test: Test) -> Test:
    if isinstance(test, Missing):
        return replace(test, negated=not test.negated)
    if isinstance(test, Category):
        return replace(test, negated=not test.negated, or_missing=not test.or_missing)
    if test.low is not None and test.high is not None:
        raise IfthenError(f"The outside of an interval on {test.column!r} is not one test.")
    if test.low is None:
        return Interval(
            test.column, test.high, None, not test.high_closed, False, not test.or_missing
        )
    return Interval(test.column, None, test.low, False, not test.low_closed, not test.or_missing)


def merge(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """The same conjunction with one condition a column, in order of first mention."""
    return reduce(conjoined, conditions, ())


def conjoined(merged: tuple[Condition, ...], new: Condition) -> tuple[Condition, ...]:
    """A merged conjunction with one more condition."""
    if not isinstance(new, AtLeast):
        for at, earlier in enumerate(merged):
            if not isinstance(earlier, AtLeast) and earlier.column == new.column:
                return (*merged[:at], _both(earlier, new), *merged[at + 1 :])
    return (*merged, new)


def _both(first: Test, second: Test) -> Test:
    or_missing = first.or_missing and second.or_missing
    try:
        known = _both_when_known(first, second)
    except IfthenError:
        if not or_missing:
            raise
        return Missing(first.column)
    return known if isinstance(known, Missing) else replace(known, or_missing=or_missing)


def _both_when_known(first: Test, second: Test) -> Test:
    if Missing(first.column) in (first, second):
        raise _impossible(first.column)
    if isinstance(first, Missing):
        return second
    if isinstance(second, Missing):
        return first
    if isinstance(first, Interval) and isinstance(second, Interval):
        return _both_intervals(first, second)
    if isinstance(first, Category) and isinstance(second, Category):
        return _both_categories(first, second)
    raise IfthenError(f"{first.column!r} is tested both as a number and as a category.")


def _both_intervals(*pair: Interval) -> Interval:
    # At equal ends, the open one is the tighter.
    above = max(pair, key=lambda one: (-math.inf if one.low is None else one.low, -one.low_closed))
    below = min(pair, key=lambda one: (math.inf if one.high is None else one.high, one.high_closed))
    return replace(above, high=below.high, high_closed=below.high_closed)


def _both_categories(first: Category, second: Category) -> Category:
    if first.negated and second.negated:
        return replace(first, values=tuple(dict.fromkeys(first.values + second.values)))
    listed, other = (second, first) if first.negated else (first, second)
    others = set(other.values)
    kept = tuple(value for value in listed.values if (value in others) != other.negated)
    return replace(listed, values=kept)


def _impossible(column: str) -> IfthenError:
    return IfthenError(f"No value of {column!r} can meet the conditions on it.")
