"""The tests that rules are made of. A gap fails a test unless the test says otherwise."""

import math
from collections.abc import Iterable, Iterator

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


def merge(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """The same conjunction with one condition a column, in order of first mention."""
    merged: dict[str | int, Condition] = {}
    for position, condition in enumerate(conditions):
        if isinstance(condition, AtLeast):
            merged[position] = condition
        else:
            earlier = merged.get(condition.column)
            both = _both(earlier, condition) if isinstance(earlier, Test) else condition
            merged[condition.column] = both
    return tuple(merged.values())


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
