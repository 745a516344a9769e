"""From frequent itemsets to the rules that are confident enough."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ifthen import progress
from ifthen.learners.association.miner import TooManyError
from ifthen.learners.association.workspace import Lattice
from ifthen.messages import count
from ifthen.rules.table import Mask
from ifthen.search.bitsets import ONE, ZERO, Bits, Ints
from ifthen.search.compiling import helper, inline, kernel, signed
from ifthen.search.intrinsics import mix

ANTECEDENT, CONSEQUENT, COUNT = 0, 1, 2
# 0.07 * 100 is a hair above 7 in floating point, and 7 in 100 must still reach 0.07.
SLACK = 1 - 1e-12
# A longer set would have too many frequent subsets, unless it is redundant.
_LONGEST = 32
_NODES_A_TURN = 10_000
# Rules that are turned down take time too.
_TRIES_A_RESULT = 5


class Wanted(NamedTuple):
    confidence: float
    lift: float
    redundant: bool
    # For the two sides: the most items, and whether each item is allowed.
    longest_antecedent: int
    longest_consequent: int
    in_antecedent: Mask
    in_consequent: Mask


class _Index(NamedTuple):
    """A set's hash is the sum of its items', so that of a part takes one subtraction."""

    hashes: Bits
    slots: Ints
    # Working memory: a set's items, their hashes, a choice among them, and a part's hashes.
    items: Ints
    own: Bits
    chosen: Ints
    part: Bits
    # How many rules have been tried.
    n_tries: NDArray[np.int64]


def rules_within(lattice: Lattice, wanted: Wanted, most: int) -> Ints:
    """Each itemset, parted in every way. A rule is its two sides' nodes and its count."""
    index, out, n_rules = _index_of(lattice), np.empty((most, 3), np.int32), 0
    for start in range(1, len(lattice.parents), _NODES_A_TURN):
        stop = min(start + _NODES_A_TURN, len(lattice.parents))
        n_rules = _part_all(lattice, index, wanted, start, stop, out, n_rules)
        if n_rules > most or index.n_tries[0] > _TRIES_A_RESULT * most:
            raise TooManyError
        progress.report(f"Deriving rules: {count(n_rules, 'rule')}")
    out.resize((n_rules, 3), refcheck=False)
    return out


def focused_antecedents(lattice: Lattice, wanted: Wanted) -> Ints:
    """The nodes that make a rule for being in the focus."""
    kept = np.zeros(len(lattice.parents), np.bool_)
    _judge_all(lattice, _index_of(lattice), wanted, kept)
    return np.flatnonzero(kept).astype(np.int32)


def _index_of(lattice: Lattice) -> _Index:
    n_nodes = len(lattice.parents)
    slots = np.full(1 << (n_nodes * 3 // 2).bit_length(), -1, np.int32)
    (items, chosen), (own, part) = (np.empty((2, _LONGEST), t) for t in (np.int32, np.uint64))
    index = _Index(
        np.zeros(n_nodes, np.uint64), slots, items, own, chosen, part, np.zeros(1, np.int64)
    )
    _fill(lattice, index)
    return index


@inline
def _hash_of(item: int) -> np.uint64:
    return mix(np.uint64(item) + ONE)


@inline
def _slot_of(index: _Index, hashed: np.uint64) -> int:
    """Where a set is, or would go."""
    last = len(index.slots) - 1
    slot = signed(hashed >> ONE) & last
    while index.slots[slot] >= 0 and index.hashes[index.slots[slot]] != hashed:
        slot = (slot + 1) & last
    return slot


@inline
def _find(index: _Index, hashed: np.uint64) -> int:
    return signed(index.slots[_slot_of(index, hashed)])


@kernel
def _fill(lattice: Lattice, index: _Index) -> None:
    for node in range(1, len(lattice.parents)):
        index.hashes[node] = index.hashes[lattice.parents[node]] + _hash_of(lattice.items[node])
        index.slots[_slot_of(index, index.hashes[node])] = node


@kernel
def _part_all(
    lattice: Lattice, index: _Index, wanted: Wanted, start: int, stop: int, out: Ints, n_rules: int
) -> int:
    for node in range(start, stop):
        if (
            lattice.lengths[node] > 1
            and n_rules <= len(out)
            and index.n_tries[0] <= _TRIES_A_RESULT * len(out)
        ):
            n_rules = _part(lattice, index, wanted, node, out, n_rules)
    return n_rules


@inline
def _part(
    lattice: Lattice, index: _Index, wanted: Wanted, node: int, out: Ints, n_rules: int
) -> int:
    """Consequents grow depth first. A larger one is no more confident, so failing ends a branch."""
    length, support, hashed = lattice.lengths[node], lattice.counts[node], ZERO
    n_barred, depth, following = _unfold(lattice, index, wanted, node), 0, 0
    most = min(wanted.longest_consequent, length - 1)
    while depth or following < length:
        # Items that the antecedent may not have come first, and none of them can be passed over.
        if following == length or depth == most or depth < min(following, n_barred):
            if depth == 0:
                break
            depth -= 1
            hashed, following = hashed - index.own[index.chosen[depth]], index.chosen[depth] + 1
            continue
        at, following = following, following + 1
        if not wanted.in_consequent[index.items[at]]:
            continue
        index.n_tries[0] += 1
        antecedent = _find(index, index.hashes[node] - hashed - index.own[at])
        if support < wanted.confidence * lattice.totals[antecedent]:
            continue
        index.chosen[depth], depth, hashed = at, depth + 1, hashed + index.own[at]
        if depth >= n_barred and length - depth <= wanted.longest_antecedent:
            consequent = _find(index, hashed)
            if _is_wanted(
                lattice, index, wanted, antecedent, support, lattice.totals[consequent], hashed
            ):
                if n_rules == len(out):
                    return n_rules + 1
                out[n_rules, 0], out[n_rules, 1], out[n_rules, 2] = antecedent, consequent, support
                n_rules += 1
    return n_rules


@inline
def _unfold(lattice: Lattice, index: _Index, wanted: Wanted, node: int) -> int:
    """Write out a set's items, and return how many of them the antecedent may not have."""
    n_barred, last = 0, signed(lattice.lengths[node])
    while node:
        item, node = lattice.items[node], lattice.parents[node]
        is_allowed = wanted.in_antecedent[item]
        at = last - 1 if is_allowed else n_barred
        index.items[at], index.own[at] = item, _hash_of(item)
        n_barred, last = n_barred + 1 - is_allowed, last - is_allowed
    return n_barred


@kernel
def _judge_all(lattice: Lattice, index: _Index, wanted: Wanted, kept: Mask) -> None:
    for node in range(1, len(kept)):
        support = lattice.counts[node]
        if support >= wanted.confidence * lattice.totals[node]:
            kept[node] = _is_wanted(lattice, index, wanted, node, support, lattice.counts[0], ZERO)


@helper
def _is_wanted(
    lattice: Lattice,
    index: _Index,
    wanted: Wanted,
    antecedent: int,
    support: int,
    n_consequent: int,
    consequent: np.uint64,
) -> bool:
    """A rule is redundant if a part of its antecedent is as confident of the same consequent."""
    total, node, length = (
        signed(lattice.totals[antecedent]),
        antecedent,
        lattice.lengths[antecedent],
    )
    if signed(support) * lattice.totals[0] < wanted.lift * total * n_consequent:
        return False
    if wanted.redundant or length > _LONGEST:
        return wanted.redundant
    for at in range(length):
        index.part[at], node = _hash_of(lattice.items[node]), lattice.parents[node]
    # In the order of the Gray code, each part differs from the last by one item.
    hashed, whole = index.hashes[antecedent], (1 << length) - 1
    for step in range(1, whole + 1):
        dropped, at = step ^ step >> 1, trailing_zeros(step)
        hashed = hashed - index.part[at] if dropped >> at & 1 else hashed + index.part[at]
        if dropped != whole:
            part, with_consequent = _find(index, hashed), _find(index, hashed + consequent)
            # The search leaves a set out only if it, and all beyond it, are redundant.
            if part < 0 or lattice.counts[with_consequent] * total >= support * signed(
                lattice.totals[part]
            ):
                return False
    return True
