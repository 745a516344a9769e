"""C4.5rules' second step: the subset of a class's rules with the shortest description."""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ifthen.rules.table import Floats, Mask
from ifthen.search.bitsets import ONE, ZERO, Bits, Ints, weigh
from ifthen.search.compiling import helper, inline, kernel
from ifthen.search.description_length import Confusion, data_bits

_MOST_TRIED_IN_FULL = 10
_N_STARTS = 11
# Indices of the totals: the weight that is covered and that is not, and the rules' bits and number.
TRUE_POSITIVES, FALSE_POSITIVES, FALSE_NEGATIVES, TRUE_NEGATIVES, BITS, N_RULES = range(6)


class Subset(NamedTuple):
    # A row for each word of rows, and a column for each rule.
    covers: Bits
    bits: Floats
    positives: Bits
    weights: Floats
    chosen: Mask
    # For each row, how many of the chosen rules cover it.
    times: Ints
    # The rows that no chosen rule covers, then those that just one does.
    exposed: Bits
    # The positive and negative weight that each rule alone covers, or would if it were chosen.
    stakes: Floats
    totals: Floats


def best_subset(
    covers: Bits,
    bits: Floats,
    sides: Bits,
    weights: Floats,
    counts: Floats,
    random: np.random.Generator,
) -> Mask:
    """`counts` is the weight on each side of all rows, and then of each rule's."""
    n_rules, n_words = covers.shape
    subset = Subset(
        np.ascontiguousarray(covers.T),
        bits,
        sides[0],
        weights,
        np.zeros(n_rules, np.bool_),
        np.zeros(64 * n_words, np.int32),
        np.stack([sides[0] | sides[1], np.zeros(n_words, np.uint64)]),
        counts[1:].copy(),
        np.array([0, 0, *counts[0], 0, 0]),
    )
    if n_rules <= _MOST_TRIED_IN_FULL:
        return np.asarray(_best_of_all(subset) >> np.arange(n_rules) & 1, np.bool_)
    chances = np.linspace(0, 1, _N_STARTS)
    ends = [(_climb(subset, random.random(n_rules) < p), subset.chosen.copy()) for p in chances]
    return min(ends, key=lambda end: end[0])[1]


@kernel
def _best_of_all(subset: Subset) -> int:
    """Every subset, in an order that changes one rule at a time; the best is returned as bits."""
    best, shortest = 0, _length(subset.totals, 0.0, 0.0, 0.0, 0.0)
    for step in range(1, 1 << len(subset.chosen)):
        _toggle(subset, trailing_zeros(step))
        length = _length(subset.totals, 0.0, 0.0, 0.0, 0.0)
        if length < shortest - 1e-9:
            best, shortest = step ^ (step >> 1), length
    return best


@kernel
def _climb(subset: Subset, start: Mask) -> float:
    """From `start`, add or remove the rule that saves most bits, while one does."""
    for rule in range(len(start)):
        if start[rule] != subset.chosen[rule]:
            _toggle(subset, rule)
    shortest = _length(subset.totals, 0.0, 0.0, 0.0, 0.0)
    while True:
        best = -1
        for rule in range(len(start)):
            positive, negative = subset.stakes[rule, 0], subset.stakes[rule, 1]
            if subset.chosen[rule] or positive > 0:
                sign = -1.0 if subset.chosen[rule] else 1.0
                length = _length(subset.totals, sign, positive, negative, subset.bits[rule])
                if length < shortest - 1e-9:
                    best, shortest = rule, length
        if best < 0:
            return shortest
        _toggle(subset, best)


@helper
def _length(totals: Floats, sign: float, positive: float, negative: float, bits: float) -> float:
    """The description's bits, were a rule added (1) or removed (-1)."""
    confusion = Confusion(
        totals[TRUE_POSITIVES] + sign * positive,
        totals[FALSE_POSITIVES] + sign * negative,
        totals[FALSE_NEGATIVES] - sign * positive,
        totals[TRUE_NEGATIVES] - sign * negative,
    )
    # The order of a class's rules says nothing, and their tests are partly redundant.
    orders = math.lgamma(totals[N_RULES] + sign + 1) / math.log(2)
    return float(0.5 * (totals[BITS] + sign * bits - orders) + data_bits(confusion, 0.5))


@helper
def _toggle(subset: Subset, rule: int) -> None:
    sign, totals = -1 if subset.chosen[rule] else 1, subset.totals
    for side in range(2):
        totals[TRUE_POSITIVES + side] += sign * subset.stakes[rule, side]
        totals[FALSE_NEGATIVES + side] -= sign * subset.stakes[rule, side]
    totals[BITS] += sign * subset.bits[rule]
    totals[N_RULES] += sign
    subset.chosen[rule] = sign > 0
    for at in range(len(subset.covers)):
        if subset.covers[at, rule]:
            _recount_word(subset, rule, at, sign)


@inline
def _recount_word(subset: Subset, rule: int, at: int, sign: int) -> None:
    cover = left = subset.covers[at, rule]
    bare, single = subset.exposed[0, at] & ~cover, subset.exposed[1, at] & ~cover
    while left:
        row, bit = 64 * at + trailing_zeros(left), left & (ZERO - left)
        subset.times[row] += sign
        bare |= bit if subset.times[row] == 0 else ZERO
        single |= bit if subset.times[row] == 1 else ZERO
        left &= left - ONE
    changed = bare ^ subset.exposed[0, at], single ^ subset.exposed[1, at]
    subset.exposed[0, at], subset.exposed[1, at] = bare, single
    for other in range(len(subset.chosen) if changed[0] | changed[1] else 0):
        is_chosen = subset.chosen[other]
        moved = subset.covers[at, other] & (changed[1] if is_chosen else changed[0])
        # What the toggled rule alone covers is what it would cover alone, so its stake stays.
        if moved and other != rule:
            _restake(subset, other, at, moved, single if is_chosen else bare)


@inline
def _restake(subset: Subset, rule: int, at: int, moved: np.uint64, at_stake: np.uint64) -> None:
    for side in range(2):
        rows = moved & (~subset.positives[at] if side else subset.positives[at])
        gained = weigh(rows & at_stake, at, subset.weights)
        subset.stakes[rule, side] += gained - weigh(rows & ~at_stake, at, subset.weights)
