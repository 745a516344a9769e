"""The arrays in which the search for itemsets works, and those in which it leaves them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.search.bitsets import Bits, Ints

Records = NDArray[Any]
# MINIMAL leaves out sets that cannot make a better rule than one of their subsets does.
ALL, MINIMAL, CLOSED, MAXIMAL = 0, 1, 2, 3
GOING, FINISHED, TOO_MANY, NEEDS_ROOM, IS_SPARSE = 0, 1, 2, 3, 4

# An item that may extend an itemset: the support of the two together, the number of all baskets
# that have them, and where those baskets' bits are.
ENTRY = np.dtype([(name, np.int32) for name in ("rank", "count", "total", "slot")], align=True)
# An itemset on the way down. Its entries before `cursor` are done with, and are only kept to tell
# whether a set is closed. A perfect item is in all of its baskets.
LEVEL = np.dtype(
    [(name, np.int64) for name in ("first", "cursor", "stop", "node", "n_perfect")], align=True
)
STATE = np.dtype(
    [(name, np.int64) for name in ("depth", "root", "n_words", "n_focus_words")], align=True
)
N_NODES, N_VISITS = 0, 1


class Query(NamedTuple):
    least: int
    longest: int
    kind: int
    most_visits: int


class Lattice(NamedTuple):
    """Itemsets as a tree: each is its parent's with one more item. The first is the empty set."""

    parents: Ints
    items: Ints
    lengths: Ints
    # The support; 0 for a set that is only on the way to a closed one.
    counts: Ints
    # With the baskets beyond the focus; where there are none, this is `counts` itself.
    totals: Ints


class Workspace(NamedTuple):
    state: Records
    levels: Records
    entries: Records
    bits: Bits
    # A stack of perfect items.
    perfect: Ints
    # Indexed by N_NODES and N_VISITS.
    sizes: NDArray[np.int64]
    # For each rank: its count, total and slot among one root's baskets. Then the ranks met there.
    tallies: Ints
    met: Ints
