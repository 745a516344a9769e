"""Baskets cut down to the items that matter, and held both by basket and by item."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.rules.table import Indices
from ifthen.search.bitsets import Ints
from ifthen.search.compiling import kernel

Offsets = NDArray[np.int64]


class Lists(NamedTuple):
    """List i is `values[starts[i] : starts[i + 1]]`."""

    starts: Offsets
    values: Ints

    def at(self, position: int) -> Ints:
        return self.values[self.starts[position] : self.starts[position + 1]]


class Database(NamedTuple):
    # An item's rank is its position here.
    items: Ints
    # Each basket's ranks, and each rank's baskets, both rising.
    baskets: Lists
    owners: Lists
    # Only so many of the baskets, the first, count towards support.
    n_focus: int


def item_counts(baskets: Lists, rows: Indices, n_items: int) -> Offsets:
    """How many of these baskets have each item."""
    counts, latest = np.zeros(n_items, np.int64), np.full(n_items, -1, np.int32)
    _count(baskets, rows.astype(np.int32, copy=False), latest, counts)
    return counts


def database_of(
    baskets: Lists, rows: Indices, n_focus: int, items: Indices, counts: Offsets
) -> Database:
    """These baskets and these items, in their order. `counts` are every item's, in the baskets."""
    ranks = np.full(len(counts), -1, np.int32)
    ranks[items] = np.arange(len(items))
    owners = _transposed(baskets, rows, ranks, counts[items])
    every = np.arange(len(items))
    sizes = item_counts(owners, every, len(rows))
    by_basket = _transposed(owners, every, np.arange(len(rows), dtype=np.int32), sizes)
    return Database(items.astype(np.int32), by_basket, owners, n_focus)


def _transposed(lists: Lists, chosen: Indices, renumbered: Ints, sizes: Offsets) -> Lists:
    starts = np.concatenate([[0], sizes.cumsum()])
    out = Lists(starts, np.empty(starts[-1], np.int32))
    _transpose(lists, chosen.astype(np.int32, copy=False), renumbered, starts[:-1].copy(), out)
    return out


@kernel
def _count(lists: Lists, chosen: Ints, latest: Ints, counts: Offsets) -> None:
    for each in chosen:
        for at in range(lists.starts[each], lists.starts[each + 1]):
            value = np.uint32(lists.values[np.uint64(at)])
            counts[value] += latest[value] != each
            latest[value] = each


@kernel
def _transpose(lists: Lists, chosen: Ints, renumbered: Ints, ends: Offsets, out: Lists) -> None:
    """A value that a list repeats is taken once."""
    for position in range(len(chosen)):
        for at in range(lists.starts[chosen[position]], lists.starts[chosen[position] + 1]):
            new = renumbered[np.uint32(lists.values[np.uint64(at)])]
            if new >= 0:
                end = ends[np.uint32(new)]
                if end == out.starts[np.uint32(new)] or out.values[np.uint64(end - 1)] != position:
                    out.values[np.uint64(end)], ends[np.uint32(new)] = position, end + 1
