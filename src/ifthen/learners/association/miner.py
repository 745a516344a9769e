"""Python's handle on the search for itemsets."""

import numpy as np

from ifthen import progress
from ifthen.learners.association import eclat
from ifthen.learners.association.database import Database, Lists, database_of, item_counts
from ifthen.learners.association.workspace import (
    ALL,
    ENTRY,
    FINISHED,
    IS_SPARSE,
    LEVEL,
    N_NODES,
    NEEDS_ROOM,
    STATE,
    TOO_MANY,
    Lattice,
    Query,
    Workspace,
)
from ifthen.messages import count
from ifthen.rules.table import Indices, Mask

_FIRST_WORDS = 2**16
# The search for closed sets also visits sets that it does not keep.
_VISITS_A_RESULT = 5


class TooManyError(Exception):
    """The search would pass its limit."""


class Miner:
    def __init__(self, baskets: Lists, n_items: int) -> None:
        self.baskets, self.n_baskets = baskets, len(baskets.starts) - 1
        self.counts = item_counts(baskets, np.arange(self.n_baskets), n_items)

    def lattice(
        self,
        least: int,
        most: int,
        longest: int | None = None,
        kind: int = ALL,
        allowed: Mask | bool = True,
        focus: Mask | None = None,
    ) -> Lattice:
        """The itemsets that `least` baskets have, or `least` of those in the focus."""
        rows, counts, n_focus = np.arange(self.n_baskets), self.counts, self.n_baskets
        if focus is not None:
            rows, n_focus = np.argsort(~focus, kind="stable"), int(focus.sum())
            counts = item_counts(self.baskets, rows[:n_focus], len(counts))
        items = np.flatnonzero((counts >= least) & allowed)
        items = items[np.argsort(counts[items], kind="stable")]
        data = database_of(self.baskets, rows, n_focus, items, self.counts)
        # Memory that is never written costs nothing, so there is room for the most from the start.
        arrays = [np.empty(most + 1, np.int32) for _ in range(4 if focus is None else 5)]
        out = Lattice._make([*arrays[:4], arrays[-1]])
        for array, root in zip(out, (0, -1, 0, n_focus, self.n_baskets), strict=True):
            array[0] = root
        query = Query(least, min(longest or len(items), len(items)), kind, _VISITS_A_RESULT * most)
        sizes, perfect = np.array([1, 0]), np.empty(len(items) + 1, np.int32)
        _run(data, _workspace(data, perfect, sizes), query, out)
        for array in arrays:
            array.resize(sizes[N_NODES], refcheck=False)
        return out

    def having(self, items: Indices) -> Mask:
        """The baskets that have all of these items."""
        having = np.ones(self.n_baskets, np.bool_)
        for item in items:
            places = np.flatnonzero(self.baskets.values == item)
            owners = self.baskets.starts.searchsorted(places, "right") - 1
            having &= np.bincount(owners, minlength=self.n_baskets) > 0
        return having


def _workspace(data: Database, perfect: np.ndarray, sizes: np.ndarray) -> Workspace:
    n_items = len(data.items)
    return Workspace(
        np.zeros(1, STATE),
        np.zeros(n_items + 2, LEVEL),
        np.empty(4 * n_items + 1, ENTRY),
        np.empty(_FIRST_WORDS, np.uint64),
        perfect,
        sizes,
        np.zeros((n_items, 3), np.int32),
        np.empty(n_items + 1, np.int32),
    )


def _run(data: Database, work: Workspace, query: Query, out: Lattice) -> None:
    while (status := eclat.search(data, work, query, out)) != FINISHED:
        if status == TOO_MANY:
            raise TooManyError
        if status == NEEDS_ROOM:
            work = _enlarged(work)
        elif status == IS_SPARSE:
            _run(*_within_root(data, work), query, out)
            work.state["depth"] = 0
        else:
            progress.report(f"Mining: {count(work.sizes[N_NODES], 'itemset')}")


def _enlarged(work: Workspace) -> Workspace:
    depth, n_words = work.state[0]["depth"], work.state[0]["n_words"]
    n_entries = 3 * work.levels["stop"][max(depth, 1)]
    entries = np.resize(work.entries, max(n_entries, len(work.entries)))
    bits = np.empty(max(n_entries * n_words, len(work.bits)), np.uint64)
    bits[: len(work.bits)] = work.bits
    return work._replace(entries=entries, bits=bits)


def _within_root(data: Database, work: Workspace) -> tuple[Database, Workspace]:
    """The latest root's baskets as a database of their own, to be searched below that root."""
    level, rows = work.levels[1], data.owners.at(work.state[0]["root"] - 1)
    entries, counts = work.entries[: level["stop"]], np.zeros(len(data.items), np.int64)
    counts[entries["rank"]] = entries["total"]
    n_focus = int(rows.searchsorted(data.n_focus))
    inner = database_of(data.baskets, rows, n_focus, entries["rank"], counts)
    inner = inner._replace(items=data.items[inner.items])
    inner_work = _workspace(inner, work.perfect, work.sizes)
    inner_work.state["root"] = level["cursor"]
    inner_work.levels[["node", "n_perfect"]][0] = level["node"], level["n_perfect"]
    return inner, inner_work
