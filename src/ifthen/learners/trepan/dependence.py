"""Columns that must change together, or the row would be impossible."""

from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from ifthen.learners.trepan.samples import keys_of
from ifthen.rules.table import Floats, Indices, Table, Values
from ifthen.search.classes import entropy_of

_MOST_ROWS = 4000
# Comparing every pair of columns is too slow for more than this.
_MOST_COMPARED = 150
_MOST_BINS = 24
# Two columns are tied when each tells this share of the other's entropy.
_TIED = 0.6


def column_groups(real: Table, random: np.random.Generator) -> list[list[str]]:
    """One-hot columns of one variable, and columns that nearly decide each other."""
    names = list(real.values)
    some = real.take(random.permutation(real.n_rows)[:_MOST_ROWS])
    linked = np.eye(len(names), dtype=np.bool_)
    for group in _one_hot_groups([keys_of(values) for values in real.values.values()]):
        linked[group[0], group] = True
    is_free = linked.sum(axis=0) + linked.sum(axis=1) == 2
    bins = {at: _bins(some.values[names[at]]) for at in np.flatnonzero(is_free)[:_MOST_COMPARED]}
    entropies = {at: entropy_of(np.bincount(each)) for at, each in bins.items()}
    for first, second in combinations(bins, 2):
        joint = entropy_of(np.bincount(bins[first] * (bins[second].max() + 1) + bins[second]))
        shared = entropies[first] + entropies[second] - joint
        linked[first, second] = shared > _TIED * max(entropies[first], entropies[second]) > 0
    n_groups, groups = connected_components(linked, directed=False)
    return [[names[at] for at in np.flatnonzero(groups == group)] for group in range(n_groups)]


def _one_hot_groups(columns: list[Floats]) -> list[list[int]]:
    """Columns of two values, of which no row has two at the higher one."""
    highs = {at: keys == np.fmax.reduce(keys) for at, keys in enumerate(columns) if _is_flag(keys)}
    members: list[list[int]] = []
    taken = np.zeros((len(highs), -(-len(columns[0]) // 8)), np.uint8)
    sizes = np.zeros(len(highs))
    for at in sorted(highs, key=lambda at: -highs[at].sum()):
        rows = np.packbits(highs[at])
        # A rare flag avoids many groups by chance. The fullest is the hardest to avoid.
        fits = ~np.any(taken[: len(members) + 1] & rows, axis=1)
        group = int(np.where(fits, sizes[: len(members) + 1], -1).argmax())
        members += [[]] * (group == len(members))
        members[group].append(at)
        taken[group] |= rows
        sizes[group] += highs[at].sum()
    return members


def _is_flag(keys: Floats) -> bool:
    low, high = np.fmin.reduce(keys), np.fmax.reduce(keys)
    return bool(low < high and not ((low < keys) & (keys < high)).any())


def _bins(values: Values) -> Indices:
    """Few enough that columns do not seem tied by chance."""
    distinct, ranks, uses = np.unique(keys_of(values), return_inverse=True, return_counts=True)
    n_bins = min(_MOST_BINS, max(int(len(ranks) ** 0.5 / 2), 2))
    if len(distinct) <= n_bins:
        return ranks
    return np.asarray((uses.cumsum() - uses)[ranks] * n_bins // len(ranks))
