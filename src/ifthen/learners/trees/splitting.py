"""C4.5's choice of a test: the best gain ratio among those with at least average gain."""

import math
from typing import Any

from ifthen.learners.trees.label_counts import fill_labels
from ifthen.learners.trees.nursery import NONE, Options, Scratch
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.classes import clear, fill_classes, x_log_x
from ifthen.search.compiling import helper, inline, signed
from ifthen.search.histograms import Binned
from ifthen.search.refining import fill_window_around, is_coarse, middle_of_gap, window_around

GAIN, RATIO, CUT = 0, 1, 2
LEFT, RIGHT, LEFT_TERM, RIGHT_TERM = 0, 1, 2, 3
# Sums of fractional rows are not exact.
NOISE = 1e-6


@helper
def choose_test(data: Binned, rows: Ints, node: Any, options: Options, scratch: Scratch) -> None:
    """Set the node's column and cut. It stays a leaf if no test is any good."""
    labels, present, bins, _ = scratch.histograms
    if len(scratch.members):
        n_present = fill_labels(data, rows, signed(NONE), signed(0), bins.shape[1], scratch)
    else:
        n_present = fill_classes(data, labels, rows, bins, present)
    found, total_gain, n_averaged = scratch.by_column, 0.0, 0
    for column in range(len(data.ordered)):
        gain, ratio, cut = _judge(data, column, n_present, node.weight, options, scratch)
        found[GAIN, column], found[RATIO, column], found[CUT, column] = gain, ratio, cut
        if gain >= 0 and options.averaged[column]:
            total_gain, n_averaged = total_gain + gain, n_averaged + 1
    best = 0.0
    for column in range(len(data.ordered) if n_averaged else 0):
        is_gainful = found[GAIN, column] >= total_gain / n_averaged - 1e-3
        if is_gainful and found[RATIO, column] > best + 1e-9:
            node.column, best = column, found[RATIO, column]
    if node.column != NONE and data.ordered[node.column]:
        cut = signed(found[CUT, node.column])
        if is_coarse(data, node.column):
            cut = _refined(data, rows, node.column, cut, n_present, options, scratch)
        node.cut = middle_of_gap(data.ranks[node.column], rows, cut)


@inline
def _judge(
    data: Binned, column: int, n_present: int, weight: float, options: Options, scratch: Scratch
) -> tuple[float, float, int]:
    """A column's best test, as (gain, gain ratio, last bin on the left); below 0 if it has none."""
    start, stop = data.starts[column] + 1, data.starts[column + 1]
    counts = scratch.histograms.bins[:n_present]
    known, before = _totals(counts, start, stop, scratch)
    if data.ordered[column]:
        least = _least_side(known, options)
        after, left, cut, n_cuts = _best_cut(counts, start, stop, known, least, data.edges, scratch)
        # Having many cuts to choose from is an advantage that must be paid for.
        gain = before - after - math.log2(n_cuts) if n_cuts else 0.0
        branches, is_valid = x_log_x(left) + x_log_x(known - left), gain > NOISE
    else:
        after, branches, n_large = _by_category(counts, start, stop, options.min_rows, scratch)
        gain, cut, is_valid = before - after, 0, n_large >= 2
    if not is_valid:
        return -1.0, 0.0, 0
    gain = gain if gain > NOISE else 0.0
    # The gaps count as one more branch.
    return gain / weight, gain / (x_log_x(weight) - branches - x_log_x(weight - known)), cut


@inline
def _least_side(known: float, options: Options) -> float:
    least = 0.1 * known / options.n_classes
    return options.min_rows if least < options.min_rows else least if least < 25 else 25.0


@inline
def _times_counted(counts: Floats, scratch: Scratch) -> int:
    """How many of the histograms each row is in."""
    return len(counts) // 2 if len(scratch.members) else 1


@helper
def _totals(counts: Floats, start: int, stop: int, scratch: Scratch) -> tuple[float, float]:
    """Put the bins' weight on the right side; return it, and its entropy times itself."""
    known, terms, sides, times = 0.0, 0.0, scratch.by_class, _times_counted(counts, scratch)
    for label in range(len(counts)):
        weight = 0.0
        for at in range(start, stop):
            weight += counts[label, at]
        sides[RIGHT, label], sides[RIGHT_TERM, label] = weight, x_log_x(weight)
        known, terms = known + weight, terms + sides[RIGHT_TERM, label]
    return known / times, times * x_log_x(known / times) - terms


@helper
def _by_category(
    counts: Floats, start: int, stop: int, least: float, scratch: Scratch
) -> tuple[float, float, int]:
    """The bits left after a branch for each bin, the branches' terms, and how many are large."""
    terms = branches = 0.0
    n_large, times = 0, _times_counted(counts, scratch)
    for at in range(start, stop):
        weight = 0.0
        for label in range(len(counts)):
            weight += counts[label, at]
            terms += x_log_x(counts[label, at])
        branches += x_log_x(weight / times)
        n_large += signed(weight / times >= least - NOISE)
    return times * branches - terms, branches, n_large


@helper
def _best_cut(
    counts: Floats, start: int, stop: int, known: float, least: float, edges: Ints, scratch: Scratch
) -> tuple[float, float, int, float]:
    """The cut that leaves fewest bits, as (bits, weight on its left, bin, cuts to choose from)."""
    sides, times = scratch.by_class, _times_counted(counts, scratch)
    clear(sides[LEFT][: len(counts)])
    clear(sides[LEFT_TERM][: len(counts)])
    fewest, best_left, best, n_cuts, left = math.inf, 0.0, 0, 0.0, 0.0
    for at in range(start, stop - 1):
        moved, terms = _move_left(counts, at, sides)
        moved /= times
        left += moved
        if moved > 0 and left >= least - NOISE and known - left >= least - NOISE:
            # A coarse bin holds about a cut for each of its rows, up to its number of values.
            n_values = edges[at] - edges[at - 1] if len(edges) else 1
            n_cuts += n_values if moved > n_values else math.ceil(moved)
            bits = times * (x_log_x(left) + x_log_x(known - left)) - terms
            if bits < fewest - NOISE:
                fewest, best_left, best = bits, left, at - start
    return fewest, best_left, best, n_cuts


@inline
def _move_left(counts: Floats, at: int, sides: Floats) -> tuple[float, float]:
    """Move a bin to the left side; return its weight, and both sides' entropy terms."""
    moved = terms = 0.0
    for label in range(len(counts)):
        weight = counts[label, at]
        if weight > 0:
            moved += weight
            sides[LEFT, label] += weight
            sides[RIGHT, label] -= weight
            sides[LEFT_TERM, label] = x_log_x(sides[LEFT, label])
            sides[RIGHT_TERM, label] = x_log_x(sides[RIGHT, label])
        terms += sides[LEFT_TERM, label] + sides[RIGHT_TERM, label]
    return moved, terms


@helper
def _refined(
    data: Binned,
    rows: Ints,
    column: int,
    cut: int,
    n_present: int,
    options: Options,
    scratch: Scratch,
) -> int:
    """The best rank to cut after, among those in and beside a coarse bin."""
    if len(scratch.members):
        first, width = window_around(data, column, cut)
        fill_labels(data, rows, signed(column), first, width, scratch)
    else:
        first, width = fill_window_around(data, rows, column, cut, scratch.histograms)
    counts, start = scratch.histograms.window[:n_present], signed(0)
    known, _ = _totals(counts, start, width, scratch)
    least = _least_side(known, options)
    return first + _best_cut(counts, start, width, known, least, data.edges[:0], scratch)[2]
