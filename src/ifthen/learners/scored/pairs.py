"""Pairs of tests that matter only together, which a search for one test at a time cannot see."""

from itertools import product

import numpy as np

from ifthen.learners.scored.bodies import ABOVE, AMONG, AT_MOST, NOT_AMONG, Body, Test, test_of
from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search.histograms import Binned

MOST_HALVINGS = 4000
_LEAST_SHARE = 0.1
_MOST_ROWS, _LEAST_ROWS, _MULTIPLICATIONS = 8000, 2000, 2e9
_N_PAIRS = 2


class Pairs:
    """Each column is halved in a few ways, and every two halvings are tried on a sample of rows."""

    def __init__(self, data: Binned) -> None:
        n_rows, n_columns = data.bins.shape
        wanted = np.clip(_MULTIPLICATIONS / n_columns**2, _LEAST_ROWS, _MOST_ROWS)
        self._rows = np.linspace(0, n_rows, int(min(wanted, n_rows)), endpoint=False).astype(
            np.intp
        )
        bins = data.bins[self._rows].T
        found = [(c, *way) for c in range(n_columns) for way in _halvings(data, c, bins[c])]
        found = found[:MOST_HALVINGS]
        self._columns = np.array([column for column, _, _ in found])
        self._tests = [tests for _, tests, _ in found]
        self._sides = np.array([side for _, _, side in found], np.float32).reshape(
            -1, len(self._rows)
        )

    def best(self, pulls: Floats) -> list[Body]:
        """The four corners of each of the pairs that explain the rows' pulls best."""
        pulls, sides = pulls[self._rows], self._sides
        if len(sides) < 2 or not pulls.any():
            return []
        # Sums of small whole numbers are exact, however many threads share the product.
        whole = np.rint(pulls * (100 / np.abs(pulls).max())).astype(np.float32)
        both, shares = (sides * whole) @ sides.T, sides.mean(axis=1)
        alone = np.outer(both.diagonal() - shares * whole.sum() / 2, shares)
        spreads = np.sqrt(shares * (1 - shares))
        strength = np.abs(both - alone - alone.T) / np.outer(spreads, spreads)
        strength[self._columns[:, None] >= self._columns] = 0
        corners: list[Body] = []
        for _ in range(_N_PAIRS):
            first, second = divmod(int(strength.argmax()), len(sides))
            if strength[first, second]:
                corners += product(self._tests[first], self._tests[second])
            strength[first, second] = 0
        return corners


def _halvings(data: Binned, column: int, bins: Indices) -> list[tuple[tuple[Test, Test], Mask]]:
    """Tests and their opposites, with the rows that pass: at the middle, or at common values."""
    edges = data.edges[data.starts[column] : data.starts[column + 1]].tolist()
    shares = np.bincount(bins, minlength=len(edges))[1:] / len(bins)
    if data.ordered[column]:
        below = shares.cumsum()
        smaller = np.minimum(below, shares.sum() - below)
        cuts = range(len(shares)) if len(shares) <= 4 else [int(smaller.argmax())]
        return [
            (
                (
                    test_of(column, AT_MOST, edges[at + 1] - 1),
                    test_of(column, ABOVE, edges[at + 1] - 1),
                ),
                bins > at + 1,
            )
            for at in cuts
            if smaller[at] >= _LEAST_SHARE
        ]
    commonest = np.argsort(-shares, kind="stable")[: 1 if len(shares) == 2 else 3].tolist()
    return [
        ((test_of(column, AMONG, rank), _other_than(column, rank, len(shares))), bins == rank + 1)
        for rank in commonest
        if _LEAST_SHARE <= shares[rank] <= 1 - _LEAST_SHARE
    ]


def _other_than(column: int, rank: int, n_values: int) -> Test:
    return test_of(column, AMONG, 1 - rank) if n_values == 2 else test_of(column, NOT_AMONG, rank)
