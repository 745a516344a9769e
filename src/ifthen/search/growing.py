"""The grower: add the test with the best FOIL gain until no negative row is left."""

from typing import NamedTuple

import numpy as np

from ifthen.rules.table import Floats
from ifthen.search.bitsets import ZERO, Bits, Ints, list_rows
from ifthen.search.compiling import helper, kernel, signed
from ifthen.search.histograms import (
    GAP,
    TOP,
    Binned,
    best_cut,
    best_interval,
    fetch_ahead,
    fill,
    fill_window,
)
from ifthen.search.refining import is_coarse, widest_window, window_around

POSITIVE, NEGATIVE, DROPPED = 0, 1, 2


class Scratch(NamedTuple):
    """Working memory, made once for a fit. Each array has a row for each side."""

    rows: Ints
    n_rows: Ints
    histograms: Floats
    window: Floats


def scratch_for(data: Binned) -> Scratch:
    return Scratch(
        np.empty((3, len(data.bins)), np.int32),
        np.zeros(3, np.int32),
        np.empty((2, len(data.edges))),
        np.empty((2, widest_window(data))),
    )


@kernel
def grow(
    data: Binned,
    scratch: Scratch,
    rows: Bits,
    positives: Bits,
    least: float,
    floor: float,
    tests: Ints,
) -> int:
    """Write tests as (column, lowest rank, highest rank), and return how many there are.

    Growing ends when `tests` is full, nothing gains, or the best test keeps less positive weight
    than `least`. Tests that keep less weight in all than `floor` are passed over.
    """
    for side in range(2):
        flip = ZERO if side == POSITIVE else ~ZERO
        scratch.n_rows[side] = list_rows(rows, positives, flip, scratch.rows[side])
        _update(data, scratch, side, side)
    for n_tests in range(len(tests)):
        column, low, high = _best_test(data, scratch, floor)
        if column < 0:
            return n_tests
        low, high = _narrow(data, scratch, column, low, high)
        if _weight(data, scratch.histograms[POSITIVE]) < least:
            return n_tests
        tests[n_tests, 0], tests[n_tests, 1], tests[n_tests, 2] = column, low, high
    return len(tests)


@helper
def _best_test(data: Binned, scratch: Scratch, floor: float) -> tuple[int, int, int]:
    positives, negatives = scratch.histograms[POSITIVE], scratch.histograms[NEGATIVE]
    positive, negative = _weight(data, positives), _weight(data, negatives)
    precision = (positive + 1) / (positive + negative + 1)
    best, chosen, low, high = 0.0, -1, 0, 0
    for column in range(len(data.ordered) if negative > 0 else 0):
        own = slice(data.starts[column], data.starts[column + 1])
        gain, first, last = best_interval(
            positives[own], negatives[own], positive, negative, data.ordered[column], best, floor
        )
        if gain > best:
            best, chosen, low, high = gain, column, first, last
    if chosen >= 0 and high != GAP and is_coarse(data, chosen):
        low, high = _refine(data, scratch, chosen, low if high == TOP else high, precision, floor)
    return chosen, low, high


@helper
def _refine(
    data: Binned, scratch: Scratch, column: int, end: int, precision: float, floor: float
) -> tuple[int, int]:
    """The best cut among the single values in and beside the bin that ends a coarse interval."""
    first, width = window_around(data, column, end)
    for side in range(2):
        rows = scratch.rows[side][: scratch.n_rows[side]]
        fill_window(data.ranks[column], rows, data.weights, first, scratch.window[side][:width])
    positives, negatives = scratch.window[POSITIVE][:width], scratch.window[NEGATIVE][:width]
    _, low, high = best_cut(positives, negatives, precision, np.float64(0), floor)
    return first + low if low > 0 else 0, first + high if high < width - 1 else TOP


@helper
def _narrow(data: Binned, scratch: Scratch, column: int, low: int, high: int) -> tuple[int, int]:
    """Keep the rows that pass, and move each end to the middle of the gap that it stands in."""
    below, above = -1, TOP
    for side in range(2):
        nearest_below, nearest_above = _partition(data.ranks[column], low, high, scratch, side)
        below = nearest_below if nearest_below > below else below
        above = nearest_above if nearest_above < above else above
        few_dropped = scratch.n_rows[DROPPED] < scratch.n_rows[side]
        _update(data, scratch, side, DROPPED if few_dropped else side)
    if data.ordered[column] and high != GAP:
        low = (below + low + 2) // 2 if below >= 0 else 0
        high = (high + above - 1) // 2 if above < TOP else TOP
    return low, high


@helper
def _partition(ranks: Ints, low: int, high: int, scratch: Scratch, side: int) -> tuple[int, int]:
    """Move the rows that fail to the dropped list; return their ranks nearest to each end."""
    rows, dropped = scratch.rows[side][: scratch.n_rows[side]], scratch.rows[DROPPED]
    n_kept, below, above = 0, -1, TOP
    for at in range(len(rows)):
        fetch_ahead(ranks, 1, rows, at)
        row = rows[at]
        rank = signed(ranks[np.uint32(row)])
        # Writing to both lists costs less than a branch that cannot be predicted.
        rows[np.uint64(n_kept)] = dropped[np.uint64(at - n_kept)] = row
        n_kept += signed((rank >= low) & (rank <= high))
        below = rank if (rank < low) & (rank > below) else below
        above = rank if (rank > high) & (rank < above) else above
    scratch.n_rows[DROPPED] = scratch.n_rows[side] - n_kept
    scratch.n_rows[side] = n_kept
    return below, above


@helper
def _update(data: Binned, scratch: Scratch, side: int, counted: int) -> None:
    """Bring a side's histogram up to date: count its rows afresh, or subtract the dropped."""
    histogram = scratch.histograms[side]
    for at in range(0 if counted == DROPPED else len(histogram)):
        histogram[at] = 0.0
    rows = scratch.rows[counted][: scratch.n_rows[counted]]
    fill(data, rows, -1.0 if counted == DROPPED else 1.0, histogram)


@helper
def _weight(data: Binned, histogram: Floats) -> float:
    """Every row is in one of the first column's bins."""
    total = 0.0
    for at in range(data.starts[1]):
        total += histogram[at]
    return total
