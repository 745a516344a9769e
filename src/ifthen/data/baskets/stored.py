"""Baskets as the miner takes them."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.messages import count
from ifthen.rules.table import Indices


class Baskets(NamedTuple):
    """Basket i has `codes[starts[i] : starts[i + 1]]`, in any order and perhaps with repeats."""

    # What each code stands for.
    items: Sequence[Hashable]
    starts: NDArray[np.int64]
    codes: NDArray[np.int32]
    # Where the items come from a table: each column's codes.
    columns: Mapping[str, Sequence[int]] = MappingProxyType({})
    # How the input was taken: "lists", "long", "matrix" or "table".
    layout: str = "lists"

    @property
    def n_baskets(self) -> int:
        return len(self.starts) - 1

    @property
    def n_items(self) -> int:
        """How many occur. A matrix may have columns for others."""
        return int(np.count_nonzero(np.bincount(self.codes)))

    @property
    def owners(self) -> Indices:
        """The basket of each code."""
        return np.repeat(np.arange(self.n_baskets), np.diff(self.starts))

    def to_lists(self) -> list[list[Hashable]]:
        """Each basket's items, once each."""
        parts = np.split(self.codes, self.starts[1:])[:-1]
        return [[self.items[code] for code in dict.fromkeys(part.tolist())] for part in parts]

    def __repr__(self) -> str:
        return f"{count(self.n_baskets, 'basket')} of {count(self.n_items, 'item')}"


def without_gaps(items: Sequence[Hashable], sizes: Indices, codes: Indices) -> Baskets:
    """From each basket's size and all their codes in a row, where -1 is no item."""
    starts = np.concatenate([[0], sizes.cumsum(dtype=np.int64)])
    if codes.min(initial=0) < 0:
        starts, codes = (
            starts - np.searchsorted(np.flatnonzero(codes < 0), starts),
            codes[codes >= 0],
        )
    return Baskets(items, starts, np.require(codes, np.int32, ["C", "W"]))


def from_pairs(items: Sequence[Hashable], owners: Indices, codes: Indices, n: int) -> Baskets:
    """From the basket and the code of each purchase, in any order."""
    order = np.argsort(owners, kind="stable")
    return without_gaps(items, np.bincount(owners, minlength=n), codes[order])


def without_items(baskets: Baskets, unwanted: Collection[Hashable]) -> Baskets:
    if not (gone := [code for code, item in enumerate(baskets.items) if item in unwanted]):
        return baskets
    codes = np.where(np.isin(baskets.codes, gone), -1, baskets.codes)
    return without_unused(without_gaps(baskets.items, np.diff(baskets.starts), codes))


def without_unused(baskets: Baskets) -> Baskets:
    used = np.bincount(baskets.codes, minlength=len(baskets.items)) > 0
    items = [item for item, is_used in zip(baskets.items, used.tolist(), strict=True) if is_used]
    return baskets._replace(items=items, codes=(used.cumsum(dtype=np.int32) - 1)[baskets.codes])
