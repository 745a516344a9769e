"""Kernels for choosing rules: what a rule's vote would do to the squared error of the rows."""

from typing import NamedTuple

from numba.cpython.unsafe.numbers import trailing_zeros

from ifthen.rules.table import Floats, Indices
from ifthen.search.bitsets import ONE, Bits
from ifthen.search.compiling import inline, kernel


class Ballots(NamedTuple):
    """The vote so far on each row."""

    targets: Floats
    weights: Floats
    # How many rules vote, and the sum of their outcomes.
    votes: Floats
    totals: Floats
    default: Floats


@kernel
def sum_targets(covers: Bits, targets: Floats, weights: Floats, sums: Floats) -> None:
    for rule in range(len(covers)):
        for at in range(covers.shape[1]):
            word = covers[rule, at]
            while word:
                row = 64 * at + trailing_zeros(word)
                word &= word - ONE
                sums[rule, 0] += weights[row]
                for output in range(targets.shape[1]):
                    sums[rule, 1 + output] += weights[row] * targets[row, output]


@kernel
def vote_gains(
    ballots: Ballots, covers: Bits, outcomes: Floats, rules: Indices, sign: int, gains: Floats
) -> None:
    """The error that would go if each of `rules` were added or, with -1, taken away."""
    for position, rule in enumerate(rules):
        gain = 0.0
        for at in range(covers.shape[1]):
            word = covers[rule, at]
            while word:
                gain += _gain(ballots, 64 * at + trailing_zeros(word), outcomes[rule], sign)
                word &= word - ONE
        gains[position] = gain


@inline
def _gain(ballots: Ballots, row: int, outcome: Floats, sign: int) -> float:
    before, after, gain = ballots.votes[row], ballots.votes[row] + sign, 0.0
    # With no voter left, the default takes the place of the mean.
    old_part, old_default = (1 / before, 0.0) if before else (0.0, 1.0)
    new_part, new_default = (1 / after, 0.0) if after else (0.0, 1.0)
    for output in range(len(outcome)):
        total, default = ballots.totals[row, output], ballots.default[output]
        old = old_part * total + old_default * default
        new = new_part * (total + sign * outcome[output]) + new_default * default
        gain += (old - new) * (old + new - 2 * ballots.targets[row, output])
    return float(gain * ballots.weights[row])
