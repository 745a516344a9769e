"""Histograms for rows with several labels, as in Clare and King's C4.5.

Each label that varies among the rows gets two, for the rows that have it and those that lack it.
The search then sums the labels' entropies as it would sum the terms of classes.
"""

import numpy as np

from ifthen.learners.trees.nursery import Scratch
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.classes import clear
from ifthen.search.compiling import helper, signed
from ifthen.search.histograms import Binned, fill, fill_window


@helper
def fill_labels(
    data: Binned, rows: Ints, column: int, first: int, width: int, scratch: Scratch
) -> int:
    """Returns how many histograms there are. With a column, they are windows from rank `first`."""
    out = scratch.histograms.bins if column < 0 else scratch.histograms.window
    n_filled, every = 0, out[len(out) - 1][:width]
    _fill(data, rows, column, first, every)
    for label in range(scratch.members.shape[1]):
        n_having = 0
        for row in rows:
            scratch.having[n_having] = row
            n_having += signed(scratch.members[scratch.histograms.labels[np.uint32(row)], label])
        if 0 < n_having < len(rows):
            having, lacking = out[n_filled][:width], out[n_filled + 1]
            _fill(data, scratch.having[:n_having], column, first, having)
            for at in range(len(every)):
                lacking[at] = every[at] - having[at] if every[at] > having[at] + 1e-9 else 0.0
            n_filled += 2
    return n_filled


@helper
def _fill(data: Binned, rows: Ints, column: int, first: int, out: Floats) -> None:
    if column < 0:
        clear(out)
        fill(data, rows, 1.0, out)
    else:
        fill_window(data.ranks[column], rows, data.weights, first, out)
