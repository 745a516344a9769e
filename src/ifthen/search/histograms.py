"""Weights by bin, and the interval of bins with the best FOIL gain."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.rules.table import Floats, Mask
from ifthen.search.bitsets import Ints
from ifthen.search.compiling import helper, signed
from ifthen.search.intrinsics import LOOKAHEAD, prefetch

# An interval's end that excludes nothing. The other open end is 0, which leaves out the gaps.
TOP = 2**31 - 1
GAP = -1


class Binned(NamedTuple):
    # A row for each column, padded to whole words of 64.
    ranks: Ints
    # A row for each row. In every column, bin 0 holds the gaps.
    bins: NDArray[np.uint16]
    # Where each column begins in a histogram, and in `edges`.
    starts: Ints
    # For each column, the first rank in each bin of known values, then the number of ranks.
    edges: Ints
    ordered: Mask
    # Empty when every row counts 1.
    weights: Floats


@helper
def fetch_ahead(array: NDArray[Any], width: int, rows: Ints, at: int) -> None:
    """Covered rows lie scattered, and on large tables waiting for each would double the time."""
    if at + LOOKAHEAD < len(rows):
        start = signed(rows[np.uint64(at + LOOKAHEAD)]) * width
        prefetch(array, start)
        prefetch(array, start + width - 1)


@helper
def fill(data: Binned, rows: Ints, sign: float, out: Floats) -> None:
    """One pass over the rows adds them to every column's histogram."""
    bins, starts, weights = data.bins, data.starts, data.weights
    for at in range(len(rows)):
        fetch_ahead(bins, bins.shape[1], rows, at)
        # Unsigned positions spare Numba its check for negative ones.
        row = np.uint32(rows[at])
        weight = sign * weights[row] if len(weights) else sign
        for column in range(bins.shape[1]):
            out[np.uint32(starts[column]) + np.uint32(bins[row, column])] += weight


@helper
def fill_window(ranks: Ints, rows: Ints, weights: Floats, first: int, out: Floats) -> None:
    """A bin for each rank from `first` on; the outer two take all ranks beyond them."""
    for at in range(len(out)):
        out[at] = 0.0
    for at in range(len(rows)):
        fetch_ahead(ranks, 1, rows, at)
        row = np.uint32(rows[at])
        weight = weights[row] if len(weights) else 1.0
        position = signed(ranks[row]) - first
        position = position if position > 0 else 0
        position = position if position < len(out) else len(out) - 1
        out[np.uint64(position)] += weight if ranks[row] >= 0 else 0.0


@helper
def _gain(
    positive: float, negative: float, precision: float, to_beat: float, floor: float
) -> float:
    """Smoothed FOIL gain in nats; 0 where it cannot beat the best, or weighs less than `floor`."""
    after, before = positive + 1, (positive + negative + 1) * precision
    # log(x) <= x - 1 rules out most candidates without taking a logarithm.
    if positive * (after - before) <= to_beat * before or positive + negative < floor:
        return 0.0
    return positive * math.log((positive + 1) / (positive + negative + 1) / precision)


@helper
def best_interval(
    positives: Floats,
    negatives: Floats,
    positive: float,
    negative: float,
    ordered: bool,
    best: float,
    floor: float,
) -> tuple[float, int, int]:
    """One column's test that beats `best` by most, as (gain, first bin, last bin)."""
    precision = (positive + 1) / (positive + negative + 1)
    if ordered:
        best, low, high = best_cut(positives[1:], negatives[1:], precision, best, floor)
    else:
        best, low, high = _best_bin(positives[1:], negatives[1:], precision, best, floor)
    missing = _gain(positives[0], negatives[0], precision, best, floor)
    known = _gain(positive - positives[0], negative - negatives[0], precision, best, floor)
    if missing > best:
        return missing, GAP, GAP
    if known > best:
        return known, 0, TOP
    return best, low, high


@helper
def _best_bin(
    positives: Floats, negatives: Floats, precision: float, best: float, floor: float
) -> tuple[float, int, int]:
    """The single bin that beats `best` by most, as (gain, bin, bin)."""
    chosen = -1
    for at in range(len(positives)):
        gain = _gain(positives[at], negatives[at], precision, best, floor)
        if gain > best:
            best, chosen = gain, at
    return best, chosen, chosen


@helper
def best_cut(
    positives: Floats, negatives: Floats, precision: float, best: float, floor: float
) -> tuple[float, int, int]:
    """The one-ended interval that beats `best` by most, as (gain, first bin, last bin)."""
    all_positive = all_negative = 0.0
    for at in range(len(positives)):
        all_positive += positives[at]
        all_negative += negatives[at]
    low = high = -1
    positive = negative = 0.0
    for at in range(len(positives)):
        # A bin without positives can only spoil the interval that it ends, or bring it to `floor`.
        if positives[at] > 0 or (floor > 0 and negatives[at] > 0):
            gain = _gain(all_positive - positive, all_negative - negative, precision, best, floor)
            if gain > best:
                best, low, high = gain, at, TOP
            positive += positives[at]
            gain = _gain(positive, negative + negatives[at], precision, best, floor)
            if gain > best:
                best, low, high = gain, 0, at
        negative += negatives[at]
    return best, low, high
