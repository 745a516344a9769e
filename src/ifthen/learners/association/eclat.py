"""The depth-first search for frequent itemsets.

Each item in turn is a root. One pass over its baskets finds the items that are frequent beside it,
as suits sparse data. Those get bitsets over these baskets alone, and the rest is ANDs and
popcounts, as suits dense data. The search keeps its own stack, so it can stop and go on.
"""

from typing import Any

import numpy as np

from ifthen.learners.association.database import Database
from ifthen.learners.association.emitting import emit
from ifthen.learners.association.workspace import (
    CLOSED,
    FINISHED,
    GOING,
    IS_SPARSE,
    MINIMAL,
    N_VISITS,
    NEEDS_ROOM,
    TOO_MANY,
    Lattice,
    Query,
    Records,
    Workspace,
)
from ifthen.search.bitsets import ONE, ZERO, Bits, Ints
from ifthen.search.compiling import helper, inline, kernel, signed
from ifthen.search.intrinsics import popcount

_COUNT, _TOTAL, _SLOT = 0, 1, 2
# Words and cells read before Python gets a turn, to show progress and to hear Ctrl-C.
_WORK_A_TURN = 200_000_000
# Bitsets lose to another pass when fewer bits than this are set, and there are many words to AND.
_SPARSE, _MANY_WORDS = 0.03, 1_000_000


@kernel
def search(data: Database, work: Workspace, query: Query, out: Lattice) -> int:
    state, effort, status = work.state[0], 0, GOING
    while status == GOING and effort < _WORK_A_TURN:
        level = work.levels[state["depth"]]
        if work.sizes[N_VISITS] > query.most_visits:
            return TOO_MANY
        if state["depth"] == 0:
            if state["root"] == len(data.items):
                return FINISHED
            effort += 64 * (
                data.owners.starts[state["root"] + 1] - data.owners.starts[state["root"]]
            )
            status = _open_root(data, work, query, out)
        elif level["cursor"] == level["stop"]:
            state["depth"] -= 1
        else:
            effort += (level["stop"] - level["first"]) * (state["n_words"] + 8)
            status = _extend(data, work, query, out)
    return status


@inline
def _extend(data: Database, work: Workspace, query: Query, out: Lattice) -> int:
    """Add the entry at the cursor to the current itemset."""
    state, n_words = work.state[0], work.state[0]["n_words"]
    level, below = work.levels[state["depth"]], _level_below(work)
    if not _has_room(work, 2 * level["stop"] - level["first"]):
        return NEEDS_ROOM
    own, is_new = work.entries[level["cursor"]], True
    first = level["first"] if query.kind >= CLOSED else level["cursor"] + 1
    may_grow = _may_grow(query, out.lengths[level["node"]] + 1, own["count"], own["total"])
    for at in range(first, level["stop"] if may_grow else first):
        if at != level["cursor"] and is_new:
            other, split = work.entries[at], state["n_focus_words"]
            places = own["slot"] * n_words, other["slot"] * n_words, below["stop"] * n_words
            count = _intersect(work.bits, places, signed(0), split)
            if count >= query.least:
                total = count + _intersect(work.bits, places, split, n_words)
                found = signed(other["rank"]), count, total, at < level["cursor"]
                is_new = _sort_out(data, work, query, below, found, own["total"])
    level["cursor"] += 1
    return _descend(work, query, out, data.items[own["rank"]], own["count"], own["total"], is_new)


@inline
def _intersect(bits: Bits, places: tuple[int, int, int], start: int, stop: int) -> int:
    first, second, out = (
        bits[places[0] + start :],
        bits[places[1] + start :],
        bits[places[2] + start :],
    )
    count = 0
    for at in range(stop - start):
        out[at] = word = first[at] & second[at]
        count += popcount(word)
    return count


@inline
def _level_below(work: Workspace) -> Any:
    above, level = work.levels[work.state[0]["depth"]], work.levels[work.state[0]["depth"] + 1]
    level["first"] = level["cursor"] = level["stop"] = above["stop"]
    level["n_perfect"] = above["n_perfect"]
    return level


@inline
def _has_room(work: Workspace, n_entries: int) -> bool:
    n_words = n_entries * work.state[0]["n_words"]
    return bool(n_entries <= len(work.entries) and n_words <= len(work.bits))


@inline
def _may_grow(query: Query, length: int, count: int, total: int) -> bool:
    """Whether a set is closed depends on its extensions, however long it is."""
    if query.kind >= CLOSED:
        return True
    return length < query.longest and (query.kind != MINIMAL or count < total)


@inline
def _sort_out(
    data: Database,
    work: Workspace,
    query: Query,
    level: Any,
    found: tuple[int, int, int, bool],
    own_total: int,
) -> bool:
    """File a frequent extension. If one that is done with is perfect, all from here is old."""
    rank, count, total, is_done = found
    if total < own_total:
        entry = work.entries[level["stop"]]
        entry["rank"], entry["count"], entry["total"], entry["slot"] = (
            rank,
            count,
            total,
            level["stop"],
        )
        level["stop"], level["cursor"] = level["stop"] + 1, level["cursor"] + is_done
    elif query.kind != MINIMAL:
        work.perfect[level["n_perfect"]] = data.items[rank]
        level["n_perfect"] += 1
    return total < own_total or not is_done


@helper
def _descend(
    work: Workspace, query: Query, out: Lattice, item: int, count: int, total: int, is_new: bool
) -> int:
    work.sizes[N_VISITS] += 1
    if not is_new:
        return GOING
    if not emit(work, out, query, item, count, total):
        return TOO_MANY
    level = work.levels[work.state[0]["depth"] + 1]
    if level["cursor"] < level["stop"] and out.lengths[level["node"]] < query.longest:
        _put_rarest_first(work.entries[level["cursor"] : level["stop"]])
        work.state[0]["depth"] += 1
    return GOING


@inline
def _put_rarest_first(entries: Records) -> None:
    """That leaves the commonest to be extensions, where they are most often perfect."""
    for start in range(1, len(entries)):
        moved, at = entries[start], start
        rank, count, total, slot = moved["rank"], moved["count"], moved["total"], moved["slot"]
        while at and entries[at - 1]["count"] > count:
            entries[at] = entries[at - 1]
            at -= 1
        place = entries[at]
        place["rank"], place["count"], place["total"], place["slot"] = rank, count, total, slot


@helper
def _open_root(data: Database, work: Workspace, query: Query, out: Lattice) -> int:
    state, root, level = work.state[0], work.state[0]["root"], _level_below(work)
    rows, count = data.owners.values[data.owners.starts[root] : data.owners.starts[root + 1]], 0
    for row in rows:
        count += signed(row < data.n_focus)
    state["n_focus_words"] = (count + 63) // 64
    state["n_words"] = state["n_focus_words"] + (len(rows) - count + 63) // 64
    lowest, length = (
        0 if query.kind >= CLOSED else root + 1,
        out.lengths[work.levels[0]["node"]] + 1,
    )
    n_met = _tally(
        data, work, rows[: len(rows) * _may_grow(query, length, count, len(rows))], lowest
    )
    is_new, n_bits = True, 0
    for is_done in (True, False):
        for rank in work.met[:n_met]:
            own = work.tallies[rank]
            if own[_COUNT] >= query.least and rank != root and (rank < root) == is_done:
                found = signed(rank), signed(own[_COUNT]), signed(own[_TOTAL]), is_done
                is_new &= _sort_out(data, work, query, level, found, len(rows))
                n_bits += own[_TOTAL]
    for rank in work.met[:n_met]:
        work.tallies[rank, _COUNT] = work.tallies[rank, _TOTAL] = 0
    needs_bits = is_new and level["stop"] > 1 and _may_grow(query, length + 1, 0, 1)
    is_sparse = needs_bits and _is_sparse(level["stop"], state["n_words"], n_bits)
    if needs_bits and not is_sparse:
        if not _has_room(work, level["stop"]):
            return NEEDS_ROOM
        _fill_bits(data, work, rows, count, lowest)
    state["root"] += 1
    state["n_words"] *= needs_bits
    status = _descend(work, query, out, data.items[root], count, len(rows), is_new)
    return IS_SPARSE if is_sparse and state["depth"] else status


@inline
def _is_sparse(n_entries: int, n_words: int, n_bits: int) -> bool:
    return n_bits < _SPARSE * 64 * n_entries * n_words and n_entries**2 * n_words > _MANY_WORDS


@helper
def _tally(data: Database, work: Workspace, rows: Ints, lowest: int) -> int:
    """Count the ranks from `lowest` up in these baskets. Returns how many were met."""
    starts, ranks, tallies, n_met = data.baskets.starts, data.baskets.values, work.tallies, 0
    for row in rows:
        at, in_focus = starts[np.uint32(row) + ONE], row < data.n_focus
        while at > starts[np.uint32(row)] and ranks[np.uint64(at - 1)] >= lowest:
            at -= 1
            rank = np.uint32(ranks[np.uint64(at)])
            work.met[np.uint64(n_met)] = rank
            n_met += signed(tallies[rank, _TOTAL] == 0)
            tallies[rank, _COUNT] += in_focus
            tallies[rank, _TOTAL] += 1
    return n_met


@helper
def _fill_bits(data: Database, work: Workspace, rows: Ints, n_focus: int, lowest: int) -> None:
    """The baskets beyond the focus begin at a new word."""
    starts, ranks, n_words = data.baskets.starts, data.baskets.values, work.state[0]["n_words"]
    entries, gap = work.entries[: work.levels[1]["stop"]], -n_focus % 64
    for at in range(len(entries) * n_words):
        work.bits[at] = ZERO
    for entry in entries:
        work.tallies[entry["rank"], _SLOT] = entry["slot"] + 1
    for position in range(len(rows)):
        row, place = np.uint32(rows[position]), position + gap * (position >= n_focus)
        at, word, bit = starts[row + ONE], place // 64 - n_words, ONE << np.uint64(place % 64)
        while at > starts[row] and ranks[np.uint64(at - 1)] >= lowest:
            at -= 1
            slot = work.tallies[np.uint32(ranks[np.uint64(at)]), _SLOT]
            if slot:
                work.bits[np.uint64(slot * n_words + word)] |= bit
    for entry in entries:
        work.tallies[entry["rank"], _SLOT] = 0
