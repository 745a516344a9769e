"""Which rows are near a target row or far from it, and which of those share its answer.

Sums over rows are of integers, since the compiler may not reorder a sum of floats to speed it up.
"""

import math
from typing import NamedTuple

import numpy as np

from ifthen.learners.relief.packing import Bytes, Packed, Singles
from ifthen.search.bitsets import Bits, Ints
from ifthen.search.compiling import helper, inline, signed
from ifthen.search.intrinsics import popcount

# The integer that stands for a difference of 1.
UNIT = 2**20

NEAR_HIT, NEAR_MISS, FAR_HIT, FAR_MISS = range(4)


class Neighbours(NamedTuple):
    """Room for the work on one target row."""

    differences: Singles
    # The number of columns that are known in both rows.
    shared: Singles
    # The mean difference, or -1 for a row that cannot be compared.
    distances: Ints
    # A byte for each row, with the bit of its group set; then each group as a set of rows.
    flags: Bytes
    groups: Bits


def room_for(packed: Packed) -> Neighbours:
    n_rows, n_words = packed.marks.shape[1], packed.row_sets.shape[1]
    return Neighbours(
        np.zeros(n_rows, np.float32),
        np.full(n_rows, packed.n_complete, np.float32),
        np.zeros(n_rows, np.int32),
        np.zeros(64 * n_words, np.uint8),
        np.zeros((4, n_words), np.uint64),
    )


@inline
def difference(first: np.float32, second: np.float32) -> np.float32:
    """0 if either is a gap."""
    apart = abs(first - second)
    return min(apart, np.float32(1)) if apart > 0 else np.float32(0)


@helper
def find_neighbours(packed: Packed, hits: Ints, target: int, room: Neighbours) -> None:
    """Fill `room.flags` and `room.groups`. Near and far are half a deviation from the mean."""
    _add_differences(packed, target, room.differences)
    if len(packed.known):
        _count_shared(packed, target, room.shared)
    # The target is no neighbour of its own.
    room.differences[target] = np.nan
    mean, deviation = _measure(room.differences, room.shared, room.distances)
    near, far = math.ceil(mean - deviation / 2), math.floor(mean + deviation / 2)
    _flag(room.distances, near, far, hits[0, target], hits[1, target], hits[2], room.flags)
    for group in range(4):
        _gather(room.flags.view(np.uint64), group, room.groups[group].view(np.uint8))


@helper
def _add_differences(packed: Packed, target: int, differences: Singles) -> None:
    for word in range(len(packed.marks)):
        marks = packed.marks[word]
        _add_bits(marks, marks[target], packed.probes[word, target], differences)
    for column in range(len(packed.numbers)):
        numbers = packed.numbers[column]
        own = numbers[target]
        for row in range(len(numbers)):
            differences[row] += difference(own, numbers[row])


@helper
def _count_shared(packed: Packed, target: int, shared: Singles) -> None:
    for row in range(len(shared)):
        shared[row] = packed.n_complete
    for word in range(len(packed.known)):
        _add_bits(packed.known[word], np.uint64(0), packed.known[word, target], shared)


@helper
def _add_bits(words: Bits, flip: np.uint64, wanted: np.uint64, totals: Singles) -> None:
    for row in range(len(words)):
        totals[row] += np.float32(np.int32(popcount((words[row] ^ flip) & wanted)))


@helper
def _measure(differences: Singles, shared: Singles, distances: Ints) -> tuple[float, float]:
    """Fill in the distances, clear the differences, and give the distances' mean and deviation."""
    n_rows = total = squares = 0
    for row in range(len(distances)):
        share = differences[row] / shared[row]
        distance = np.int32(share * np.float32(UNIT) if share >= 0 else np.float32(-1))
        differences[row], distances[row] = 0, distance
        counted = max(signed(distance), 0)
        n_rows += signed(distance >= 0)
        total += counted
        squares += counted * counted
    mean = total / max(n_rows, 1)
    return mean, math.sqrt(max(squares / max(n_rows, 1) - mean * mean, 0.0))


@helper
def _flag(
    distances: Ints, near: int, far: int, low: int, high: int, ranks: Ints, flags: Bytes
) -> None:
    """A hit's answer ranks from `low` up to `high`. A miss's flag is the bit after a hit's."""
    below, above = np.int32(near), np.int32(far)
    for row in range(len(distances)):
        distance, rank = distances[row], ranks[row]
        is_near, is_far = (distance >= 0) & (distance < below), distance > above
        as_hit = (is_near << NEAR_HIT) | (is_far << FAR_HIT)
        flags[row] = as_hit if (rank >= low) & (rank < high) else as_hit << 1


@helper
def _gather(flags: Bits, group: int, members: Bytes) -> None:
    """The multiplication brings one bit from each of eight bytes together in the highest."""
    for at in range(len(flags)):
        bits = (flags[at] >> np.uint64(group)) & np.uint64(0x0101010101010101)
        members[at] = (bits * np.uint64(0x0102040810204080)) >> np.uint64(56)
