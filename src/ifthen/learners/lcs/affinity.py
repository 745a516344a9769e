"""Which values go with which labels. This tells a search over many columns where to begin."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ifthen.learners.lcs.grid import Grid
from ifthen.rules.table import Floats, Mask

_MOST_ROWS = 20_000
# The part of the draws that ignores the affinities, which see no interactions.
_UNGUIDED = 0.25


def affinities(grid: Grid, rows: NDArray[np.uint16], truth: Mask, weights: Floats) -> Floats:
    """By label and bin: the chi-squared of the best test that the bin passes, if in favour."""
    rows, truth, weights = rows[:_MOST_ROWS], truth[:_MOST_ROWS], weights[:_MOST_ROWS]
    shares = np.average(truth, axis=0, weights=weights)
    by_row = sparse.csr_array(np.column_stack([truth, np.ones(len(truth))]) * weights[:, None])
    owners = np.repeat(np.arange(len(rows)), np.diff(by_row.indptr))
    parts = []
    for column, n_bins in enumerate(grid.n_bins.tolist()):
        cells = rows[owners, column].astype(np.intp) * by_row.shape[1] + by_row.indices
        sums: Any = np.bincount(cells, by_row.data, (n_bins + 1) * by_row.shape[1])
        found = _by_bin(
            sums.reshape(n_bins + 1, -1)[1:], grid.ordered[column], shares, weights.sum()
        )
        parts += [np.zeros((1, len(shares))), found]
    return np.ascontiguousarray(np.concatenate(parts).T)


def _by_bin(sums: Floats, is_ordered: bool, shares: Floats, total: float) -> Floats:
    if not is_ordered:
        return _in_favour(sums, shares, total)
    up_to = _in_favour(sums.cumsum(axis=0), shares, total)
    down_to = _in_favour(sums[::-1].cumsum(axis=0), shares, total)[::-1]
    best_up_to = np.maximum.accumulate(up_to[::-1])[::-1]
    return np.asarray(np.maximum(best_up_to, np.maximum.accumulate(down_to)))


def _in_favour(sums: Floats, shares: Floats, total: float) -> Floats:
    """`sums` has each label's weight among a test's rows, and then theirs."""
    passing = sums[:, -1:]
    excess = (sums[:, :-1] - passing * shares).clip(min=0)
    # One more row's variance keeps a single lucky row from standing out.
    variance = passing * (1 - passing / total).clip(min=0) * shares * (1 - shares) + 1
    return np.asarray(excess**2 / variance)


def column_scores(grid: Grid, found: Floats) -> Floats:
    """Each column's affinity for the label that it suits most, relative to that label's best."""
    by_column = np.maximum.reduceat(found, np.cumsum([0, *(grid.n_bins + 1)])[:-1], axis=1)
    return np.asarray((by_column / by_column.max(axis=1, keepdims=True).clip(min=1)).max(axis=0))


def as_chances(found: Floats, n_columns: int) -> NDArray[np.float32]:
    relative = found / found.max(axis=1, keepdims=True).clip(min=1)
    return np.asarray(relative + _UNGUIDED / n_columns, np.float32)
