"""Choosing the real rows on which fidelity is measured."""

import numpy as np

from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search.encoding import Encoded, content_hashes

# Fewer rows than this would show nothing, and the tree would miss them.
_FEWEST_HELD_OUT = 5
# A row that is given so often, and is such a share of the table, will recur in new data too.
_COMMON_TIMES, _COMMON_SHARE = 10, 0.01


def cases_of(encoded: Encoded, positions: Indices, weights: Floats) -> Indices:
    """For each encoded row, a number that it shares with those that are no further evidence.

    They are the copies that a weight made of it, and the rows identical to it. But a common row
    counts each time that it was given: held out whole, it would leave too little to learn from.
    `positions` says which given row each is a copy of, and `weights` what that row weighs.
    """
    kinds = _first_identical(encoded)
    given = np.unique(positions, return_index=True)[1]
    times = np.bincount(kinds[given])[kinds]
    is_common = times >= max(_COMMON_TIMES, _COMMON_SHARE * len(given))
    keys = np.stack([positions * is_common, weights * is_common, kinds])
    order, cases = np.lexsort(keys), np.empty(len(kinds), np.intp)
    cases[order] = np.diff(keys[:, order], prepend=-1).any(axis=0).cumsum() - 1
    return cases


def _first_identical(encoded: Encoded) -> Indices:
    n_rows = len(encoded.labels)
    ranks = encoded.data.ranks[:, :n_rows]
    _, hashes = content_hashes(ranks, encoded.columns, encoded.labels, np.ones(n_rows))
    _, firsts, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    return np.asarray(firsts[kinds])


def held_out_rows(
    labels: Indices, cases: Indices, share: float, random: np.random.Generator
) -> Mask:
    """That share of each class's cases, rounded so that the tree sees every class."""
    by_case = labels[np.unique(cases, return_index=True)[1]]
    held_out = np.zeros(len(by_case), np.bool_)
    for label in np.unique(by_case):
        own = random.permutation(np.flatnonzero(by_case == label))
        held_out[own[: min(round(share * len(own)), len(own) - 1)]] = True
    return np.asarray(held_out[cases] & (held_out.sum() >= _FEWEST_HELD_OUT))
