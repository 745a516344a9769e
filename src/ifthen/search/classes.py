"""Histograms with a row for each class, for searches that weigh all the classes at once."""

import math

import numpy as np

from ifthen.rules.table import Floats, Indices
from ifthen.search.bitsets import Ints
from ifthen.search.compiling import helper, inline
from ifthen.search.histograms import Binned, fill, fill_window


@helper
def fill_classes(data: Binned, labels: Ints, rows: Ints, out: Floats, present: Ints) -> int:
    """Give each class among the rows a histogram in `out`, and return how many there are.

    Rows lie by class, so `rows` must rise. `present` gets the class of each histogram.
    """
    start = n_present = 0
    while start < len(rows):
        stop = _end_of_class(labels, rows, start)
        clear(out[n_present])
        fill(data, rows[start:stop], 1.0, out[n_present])
        present[n_present] = labels[rows[start]]
        start, n_present = stop, n_present + 1
    return n_present


@helper
def fill_class_windows(
    data: Binned, labels: Ints, rows: Ints, column: int, first: int, width: int, out: Floats
) -> None:
    """Likewise for single values: a bin for each of a column's ranks from `first` on."""
    start = n_present = 0
    while start < len(rows):
        stop = _end_of_class(labels, rows, start)
        window = out[n_present][:width]
        fill_window(data.ranks[column], rows[start:stop], data.weights, first, window)
        start, n_present = stop, n_present + 1


@helper
def _end_of_class(labels: Ints, rows: Ints, start: int) -> int:
    inside, beyond = start, len(rows)
    while beyond - inside > 1:
        middle = (inside + beyond) // 2
        if labels[rows[middle]] == labels[rows[start]]:
            inside = middle
        else:
            beyond = middle
    return beyond


@inline
def clear(numbers: Floats) -> None:
    for at in range(len(numbers)):
        numbers[at] = 0.0


@inline
def x_log_x(weight: float) -> float:
    """In bits. A set's entropy times its weight is this of the whole, less this of each class."""
    return weight * math.log2(weight) if weight > 1e-9 else 0.0


def entropy_of(amounts: Floats | Indices) -> float:
    """In bits, of the shares that the amounts make."""
    shares = amounts[amounts > 0] / amounts.sum()
    return float(-(shares * np.log2(shares)).sum())
