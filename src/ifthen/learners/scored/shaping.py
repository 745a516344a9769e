"""Growing a rule's tests, and choosing each again given the others."""

import math
from typing import NamedTuple

import numpy as np

from ifthen.learners.scored.bodies import ABOVE, COLUMN, KIND, RANKS, WIDTH, mark_passing, n_listed
from ifthen.learners.scored.scanning import (
    Aim,
    Slopes,
    best_cut,
    best_test,
    copy_test,
    gain_of,
    total_of,
)
from ifthen.search.bitsets import ZERO, Bits, Ints, list_rows
from ifthen.search.compiling import helper, kernel, signed
from ifthen.search.histograms import Binned, fill, fill_window
from ifthen.search.intrinsics import popcount
from ifthen.search.refining import is_coarse, window_around

# Rows of `sets`: those that the search looks at, those that pass all tests, and those failing one.
ACTIVE, COVERED, NEAR, SPARE = 0, 1, 2, 3
# Rows of `histograms`, beside ACTIVE and COVERED.
WIDER = 2
# Growing goes this many tests past the best rule so far, in case they pay together.
_PATIENCE = 2
_MOST_MOVES = 8


class Bench(NamedTuple):
    """Working memory. `data.weights` holds the active rows' slopes."""

    data: Binned
    sets: Bits
    # The active rows that pass each test.
    passing: Bits
    rows: Ints
    histograms: Slopes
    window: Slopes
    # The best test of a scan, a spare one, and the best of several scans.
    found: Ints


def bench_for(data: Binned, longest: int, window: int) -> Bench:
    n_rows, n_words = len(data.bins), data.ranks.shape[1] // 64
    return Bench(
        data._replace(weights=np.zeros(n_rows, np.complex128)),
        np.zeros((4, n_words), np.uint64),
        np.zeros((longest, n_words), np.uint64),
        np.empty(n_rows, np.int32),
        np.empty((3, len(data.edges)), np.complex128),
        np.empty(window, np.complex128),
        np.empty((3, WIDTH), np.int32),
    )


@helper
def count_active(bench: Bench) -> float:
    """Returns the active rows' curvature."""
    active = bench.sets[ACTIVE]
    _refill(bench, signed(-1), active, active, ZERO, 1.0, signed(ACTIVE))
    return _total(bench, signed(ACTIVE)).imag


@helper
def _refill(
    bench: Bench, start: int, first: Bits, second: Bits, flip: np.uint64, sign: float, out: int
) -> None:
    """Histogram `out` becomes histogram `start`, or nothing, with the rows in two sets added."""
    histogram = bench.histograms[out]
    for at in range(len(histogram) if start != out else 0):
        histogram[at] = bench.histograms[start, at] if start >= 0 else 0j
    fill(bench.data, bench.rows[: list_rows(first, second, flip, bench.rows)], sign, histogram)


@helper
def _count_covered(bench: Bench, wider: int, rows: Bits) -> None:
    """Count the covered rows, or subtract the rest of `rows` from their histogram if fewer."""
    covered, balance = bench.sets[COVERED], 0
    for at in range(len(rows)):
        balance += 2 * popcount(covered[at]) - popcount(rows[at])
    start, flip, sign = (wider, ~ZERO, -1.0) if balance > 0 and wider >= 0 else (-1, ZERO, 1.0)
    _refill(bench, start, rows, covered, flip, sign, signed(COVERED))


@helper
def mark_near(bench: Bench, tests: Ints) -> None:
    active, covered, near = bench.sets[ACTIVE], bench.sets[COVERED], bench.sets[NEAR]
    for at in range(len(active)):
        covered[at], near[at] = active[at], ZERO
    for position in range(len(tests)):
        passing = bench.passing[position]
        mark_passing(bench.data.ranks, tests[position], active, passing)
        for at in range(len(active)):
            near[at] = near[at] & passing[at] | covered[at] & ~passing[at]
            covered[at] &= passing[at]


@helper
def _load(bench: Bench, tests: Ints, aim: Aim) -> tuple[float, float, int]:
    """Make a rule the current one; return its gain, its price and its size."""
    mark_near(bench, tests)
    # When the base is held still, the active rows have not been counted to subtract from.
    _count_covered(bench, ACTIVE if aim.leeway else -1, bench.sets[ACTIVE])
    price, size = 0.0, 0
    for test in tests:
        price, size = price + aim.prices[test[COLUMN]] * n_listed(test), size + n_listed(test)
    return gain_of(_total(bench, signed(COVERED)), aim), price, size


@helper
def _total(bench: Bench, histogram: int) -> complex:
    return total_of(bench.histograms[histogram][: bench.data.starts[1]])


@kernel
def shape(
    bench: Bench, aim: Aim, tests: Ints, n_tests: int, is_old: bool
) -> tuple[int, float, complex]:
    """Grow a new rule from these tests and polish it, or give an old one its best single change.

    Returns the number of tests, the rule's gain beyond its price, and its rows' slope.
    """
    gain, price, size = _load(bench, tests[:n_tests], aim)
    if not is_old:
        if n_tests and gain < 0:
            aim = Aim(-aim.sign, *aim[1:])
            gain = -gain
        n_tests = _grow(bench, aim, tests, n_tests, gain, price, size)
        gain, price, size = _load(bench, tests[:n_tests], aim)
    # An old rule's slopes are known only for the rows within one test of it.
    for _ in range(1 if is_old else _MOST_MOVES if n_tests > 1 else 0):
        position, is_drop = _best_move(bench, aim, tests[:n_tests], gain, size)
        if position >= 0:
            n_tests += -1 if is_drop else signed(position == n_tests)
            copy_test(tests[n_tests] if is_drop else bench.found[2], tests[position])
        elif not is_old or not _sharpen(bench, aim, tests[:n_tests], gain):
            break
        gain, price, size = _load(bench, tests[:n_tests], aim)
    return n_tests, gain - price, _total(bench, signed(COVERED))


@helper
def _grow(
    bench: Bench, aim: Aim, tests: Ints, n_tests: int, gain: float, price: float, size: int
) -> int:
    """Add the best test again and again; return the length at which the rule was best."""
    best, n_best = gain - price if n_tests else -math.inf, n_tests
    covered, before = bench.sets[COVERED], bench.sets[SPARE]
    while n_tests < n_best + _PATIENCE:
        value = best_test(
            bench.data, bench.histograms[COVERED], aim, aim.longest - size, bench.found
        )
        if value == -math.inf:
            break
        test = tests[n_tests]
        copy_test(bench.found[0], test)
        n_tests, size = n_tests + 1, size + n_listed(test)
        if value - price > best:
            best, n_best = value - price, n_tests
        price += aim.prices[test[COLUMN]] * n_listed(test)
        for at in range(len(covered)):
            before[at] = covered[at]
        mark_passing(bench.data.ranks, test, covered, covered)
        _count_covered(bench, signed(COVERED), before)
    return n_best


@helper
def _best_move(bench: Bench, aim: Aim, tests: Ints, gain: float, size: int) -> tuple[int, bool]:
    """Where to put `found[2]`, or to drop a test; -1 if nothing helps."""
    best, chosen, is_drop = gain + 1e-6, -1, False
    for position in range(len(tests) + 1):
        refund, room, histogram = 0.0, aim.longest - size, signed(COVERED)
        if position < len(tests):
            n_ranks, histogram = n_listed(tests[position]), WIDER
            refund, room = aim.prices[tests[position, COLUMN]] * n_ranks, room + n_ranks
            near, passing = bench.sets[NEAR], bench.passing[position]
            _refill(bench, signed(COVERED), near, passing, ~ZERO, 1.0, histogram)
            without = gain_of(_total(bench, histogram), aim) + refund
            if without > best - 2e-6 and len(tests) > 1:
                best, chosen, is_drop = without + 2e-6, position, True
        value = best_test(bench.data, bench.histograms[histogram], aim, room, bench.found) + refund
        if value > best:
            best, chosen, is_drop = value, position, False
            copy_test(bench.found[0], bench.found[2])
    return chosen, is_drop


@helper
def _sharpen(bench: Bench, aim: Aim, tests: Ints, gain: float) -> bool:
    """Move each cut between coarse bins to the best single value around it, given the others."""
    data, others, is_moved = bench.data, bench.sets[SPARE], False
    for position in range(len(tests)):
        test = tests[position]
        column, middle = signed(test[COLUMN]), 0
        if test[KIND] > ABOVE or not is_coarse(data, column):
            continue
        for at in range(len(others)):
            others[at] = (
                bench.sets[COVERED, at] | bench.sets[NEAR, at] & ~bench.passing[position, at]
            )
        while data.edges[data.starts[column] + middle + 1] <= test[RANKS]:
            middle += 1
        first, width = window_around(data, column, middle)
        rows, window = (
            bench.rows[: list_rows(others, others, ZERO, bench.rows)],
            bench.window[:width],
        )
        fill_window(data.ranks[column], rows, data.weights, first, window)
        sharp, kind, cut = best_cut(window, total_of(window), aim, aim.trends[column])
        if kind == test[KIND] and sharp > gain + 1e-6:
            test[RANKS], is_moved = first + cut, True
    return is_moved
