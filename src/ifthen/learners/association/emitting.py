"""Writing down the itemsets that one step of the search has found."""

from typing import Any

import numpy as np

from ifthen.learners.association.workspace import (
    CLOSED,
    MAXIMAL,
    N_NODES,
    Lattice,
    Query,
    Workspace,
)
from ifthen.search.compiling import helper, inline, signed


@helper
def emit(work: Workspace, out: Lattice, query: Query, item: int, count: int, total: int) -> bool:
    """For the level below the current one. Returns False if there is no room."""
    above, level = work.levels[work.state[0]["depth"]], work.levels[work.state[0]["depth"] + 1]
    room = query.longest - out.lengths[above["node"]] - 1
    n_more = level["n_perfect"] if query.kind >= CLOSED else _n_subsets(level["n_perfect"], room)
    if work.sizes[N_NODES] + n_more + (query.kind >= CLOSED) > len(out.parents):
        return False
    level["node"] = first = work.sizes[N_NODES]
    _put(out, first, above["node"], item)
    if query.kind >= CLOSED:
        _close(work, out, query, above, level, count)
        return True
    # Perfect items can be added in any combination, and change no count.
    stop = first + 1
    for at in range(level["n_perfect"]):
        for node in range(first, stop):
            if out.lengths[np.uint64(node)] < query.longest:
                _put(out, stop, node, work.perfect[at])
                stop += 1
    for node in range(first, stop):
        out.totals[np.uint64(node)], out.counts[np.uint64(node)] = total, count
    work.sizes[N_NODES] = stop
    return True


@inline
def _close(work: Workspace, out: Lattice, query: Query, above: Any, level: Any, count: int) -> None:
    """A closed set has all of its perfect items. One with no extension left is maximal."""
    node = signed(level["node"])
    for at in range(above["n_perfect"], level["n_perfect"]):
        out.counts[node] = 0
        _put(out, node + 1, node, work.perfect[at])
        node += 1
    is_wanted = query.kind != MAXIMAL or level["stop"] == level["first"]
    out.counts[node] = count if is_wanted and out.lengths[node] <= query.longest else 0
    level["node"], work.sizes[N_NODES] = node, node + 1


@inline
def _put(out: Lattice, node: int, parent: int, item: int) -> None:
    out.parents[np.uint64(node)], out.items[np.uint64(node)] = parent, item
    out.lengths[np.uint64(node)] = out.lengths[np.uint64(parent)] + 1


@inline
def _n_subsets(n_items: int, longest: int) -> float:
    total = each = 1.0
    for length in range(n_items if n_items < longest else longest):
        each *= (n_items - length) / (length + 1)
        total += each
    return total
