"""From a cut between coarse bins to a cut between single values, for searches by class."""

from typing import NamedTuple

import numpy as np

from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.classes import fill_class_windows
from ifthen.search.compiling import helper, inline, signed
from ifthen.search.encoding import Encoded
from ifthen.search.histograms import TOP, Binned, fetch_ahead

_WINDOW_BINS = 3


class Histograms(NamedTuple):
    """Working memory with a row for each class among the rows last counted."""

    labels: Ints
    present: Ints
    bins: Floats
    window: Floats


def widest_window(data: Binned) -> int:
    return _WINDOW_BINS * int(np.diff(data.edges).max(initial=0)) + 2


def histograms_for(encoded: Encoded, n_wanted: int | None = None) -> Histograms:
    """By default, one for each class that has rows."""
    edges, n_classes = encoded.data.edges, n_wanted or np.count_nonzero(np.bincount(encoded.labels))
    return Histograms(
        encoded.labels.astype(np.int32),
        np.empty(n_classes, np.int32),
        np.empty((n_classes, len(edges))),
        np.empty((n_classes, widest_window(encoded.data))),
    )


@inline
def is_coarse(data: Binned, column: int) -> bool:
    start, stop = data.starts[column], data.starts[column + 1]
    return bool(data.edges[stop - 1] >= stop - start)


@inline
def window_around(data: Binned, column: int, middle: int) -> tuple[int, int]:
    """The first rank and the width of a window on the single values in and beside a bin.

    The window's two ends also take all the values beyond them.
    """
    edges = data.edges[data.starts[column] : data.starts[column + 1]]
    first = signed(edges[middle - 1 if middle > 0 else 0]) - 1
    return first, edges[middle + 2 if middle + 2 < len(edges) else middle + 1] - first + 1


@helper
def fill_window_around(
    data: Binned, rows: Ints, column: int, middle: int, out: Histograms
) -> tuple[int, int]:
    first, width = window_around(data, column, middle)
    fill_class_windows(data, out.labels, rows, column, first, width, out.window)
    return first, width


@helper
def middle_of_gap(ranks: Ints, rows: Ints, cut: int) -> int:
    """The rank to cut after that lies midway between the rows on either side of `cut`."""
    below, above = -1, TOP
    for at in range(len(rows)):
        fetch_ahead(ranks, 1, rows, at)
        rank = signed(ranks[np.uint32(rows[at])])
        below = rank if (rank <= cut) & (rank > below) else below
        above = rank if (rank > cut) & (rank < above) else above
    return (below + above - 1) // 2
