"""What each column gains from one target row: how much more it differs in misses than in hits."""

import numpy as np

from ifthen.learners.relief.neighbours import (
    FAR_HIT,
    FAR_MISS,
    NEAR_HIT,
    NEAR_MISS,
    UNIT,
    Neighbours,
    difference,
    find_neighbours,
)
from ifthen.learners.relief.packing import Bytes, Packed, Singles
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Bits, Ints
from ifthen.search.compiling import helper, kernel, signed
from ifthen.search.intrinsics import popcount

# A figure for each group of neighbours.
Four = tuple[float, float, float, float]


@kernel
def credit_columns(
    packed: Packed, hits: Ints, start: int, stop: int, room: Neighbours, scores: Floats
) -> None:
    """Add each column's near and far credit from the target rows `start` to `stop`."""
    for target in range(start, stop):
        find_neighbours(packed, hits, target, room)
        all_sizes = _count(packed.row_sets[0], room.groups)
        for column in range(len(scores)):
            sizes, known_set = all_sizes, packed.known_sets[column]
            if known_set > 0:
                known = packed.row_sets[known_set]
                if not (signed(known[target // 64]) >> (target % 64)) & 1:
                    continue
                sizes = _count(known, room.groups)
            _credit(_differences(packed, target, column, room, sizes), sizes, scores[column])


@helper
def _differences(packed: Packed, target: int, column: int, room: Neighbours, sizes: Four) -> Four:
    if column >= len(packed.codes):
        numbers = packed.numbers[column - len(packed.codes)]
        return _sum_differences(numbers[target], numbers, room.flags)
    own_set = packed.first_sets[column] + packed.codes[column, target]
    same = _count(packed.row_sets[own_set], room.groups)
    return sizes[0] - same[0], sizes[1] - same[1], sizes[2] - same[2], sizes[3] - same[3]


@helper
def _count(rows: Bits, groups: Bits) -> Four:
    first = second = third = fourth = 0
    for at in range(len(rows)):
        first += popcount(rows[at] & groups[0, at])
        second += popcount(rows[at] & groups[1, at])
        third += popcount(rows[at] & groups[2, at])
        fourth += popcount(rows[at] & groups[3, at])
    return float(first), float(second), float(third), float(fourth)


@helper
def _sum_differences(own: np.float32, numbers: Singles, flags: Bytes) -> Four:
    first = second = third = fourth = 0
    for row in range(len(numbers)):
        amount = signed(np.int32(difference(own, numbers[row]) * np.float32(UNIT)))
        first += amount if flags[row] & 1 else 0
        second += amount if flags[row] & 2 else 0
        third += amount if flags[row] & 4 else 0
        fourth += amount if flags[row] & 8 else 0
    return first / UNIT, second / UNIT, third / UNIT, fourth / UNIT


@helper
def _credit(differences: Four, sizes: Four, scores: Floats) -> None:
    scores[0] += differences[NEAR_MISS] / max(sizes[NEAR_MISS], 1.0)
    scores[0] -= differences[NEAR_HIT] / max(sizes[NEAR_HIT], 1.0)
    # Far rows are credited for being alike, so one group alone would reward a constant column.
    if sizes[FAR_HIT] > 0 and sizes[FAR_MISS] > 0:
        scores[1] += differences[FAR_HIT] / sizes[FAR_HIT] - differences[FAR_MISS] / sizes[FAR_MISS]
