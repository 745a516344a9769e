"""The best test in a histogram of slopes.

A row's slope is a complex number, so that one pass sums both parts: the real one is how fast the
loss falls as the row gains points, and the imaginary one is the loss's curvature.
"""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ifthen.learners.scored.bodies import (
    ABOVE,
    AMONG,
    AT_MOST,
    COLUMN,
    KIND,
    MOST_LISTED,
    NOT_AMONG,
    RANKS,
    UNUSED,
    WIDTH,
)
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.compiling import helper, inline, signed
from ifthen.search.histograms import GAP, Binned

# Complex numbers.
Slopes = NDArray[Any]


class Aim(NamedTuple):
    # Whether the rule is to add points (1) or take them away (-1).
    sign: float
    ridge: float
    # One over all the rows' curvature, which lets the base move with the rule; 0 holds it still.
    leeway: float
    # What a condition on each column must earn.
    prices: Floats
    # The most conditions that the rule may have.
    longest: int
    # See `Card.tail`.
    tail: float
    # For each column: 1 if the rule's points may only rise with it, -1 if only fall, or else 0.
    trends: Floats
    not_equal: bool
    # The gain of a rule with less curvature fades, which stands in for a least coverage.
    floor: float


@inline
def gain_of(sums: complex, aim: Aim) -> float:
    """The loss that a rule saves with its best points, given its rows' slopes."""
    pull = aim.sign * sums.real
    curvature = sums.imag * (1 - sums.imag * aim.leeway) + aim.ridge + aim.tail * abs(pull)
    gain = pull * abs(pull) / (2 * curvature)
    return gain * (sums.imag / aim.floor) ** 2 if 0 < sums.imag < aim.floor else gain


@helper
def total_of(bins: Slopes) -> complex:
    total = 0j
    for sums in bins:
        total += sums
    return total


@helper
def best_test(data: Binned, histogram: Slopes, aim: Aim, room: int, out: Ints) -> float:
    """Write the test with most gain beyond its price in `out[0]`, and return that amount."""
    total, best = total_of(histogram[: data.starts[1]]), -math.inf
    for column in range(len(data.ordered) if room > 0 else 0):
        bins, price = histogram[data.starts[column] : data.starts[column + 1]], aim.prices[column]
        if data.ordered[column]:
            gain, kind, at = best_cut(bins[1:], total - bins[0], aim, aim.trends[column])
            if gain - price > best:
                best = gain - price
                write(out[0], column, kind, data.edges[data.starts[column] + at + 1] - 1)
        if bins[0].imag > 0 and bins[0].imag < total.imag:
            for kind in range(AMONG, NOT_AMONG + 1):
                gain = gain_of(bins[0] if kind == AMONG else total - bins[0], aim)
                if gain - price > best:
                    best = gain - price
                    write(out[0], column, kind, signed(GAP))
        if not data.ordered[column]:
            # With two categories, "not this one" is "that one".
            for kind in range(AMONG, NOT_AMONG + signed(len(bins) > 3 and aim.not_equal)):
                value = _best_set(bins, total, kind, aim, price, room, out[1])
                if value > best:
                    best, out[1, COLUMN], out[1, KIND] = value, column, kind
                    copy_test(out[1], out[0])
    return best


@helper
def best_cut(bins: Slopes, known: complex, aim: Aim, trend: float) -> tuple[float, int, int]:
    """The best gain, its kind of test, and the last bin below its cut."""
    best, kind, cut, below = -math.inf, 0, 0, 0j
    for at in range(len(bins)):
        below += bins[at]
        if bins[at].imag > 0 and below.imag < known.imag:
            lower = -math.inf if trend * aim.sign > 0 else gain_of(below, aim)
            upper = -math.inf if trend * aim.sign < 0 else gain_of(known - below, aim)
            if lower > best or upper > best:
                best, cut = lower if lower >= upper else upper, at
                kind = AT_MOST if lower >= upper else ABOVE
    return best, kind, cut


@inline
def _best_set(
    bins: Slopes, total: complex, kind: int, aim: Aim, price: float, room: int, out: Ints
) -> float:
    """List one category after another, to take them in or leave them out, while each pays."""
    sums, sign = (0j, 1.0) if kind == AMONG else (total - bins[0], -1.0)
    value, most = -math.inf, room if room < MOST_LISTED else MOST_LISTED
    write(out, signed(0), kind, signed(UNUSED))
    # Half of the categories are enough, where the other half can be left out instead.
    enough = (len(bins) - 1) // 2 if aim.not_equal else len(bins) - 2
    for n_before in range(most if most < enough else enough):
        chosen = 0
        for at in range(1, len(bins)):
            with_it = sums + (bins[at] if sign > 0 else -bins[at])
            if bins[at].imag > 0 and 0 < with_it.imag < total.imag:
                worth = gain_of(with_it, aim) - price * (n_before + 1)
                if worth > value and not _is_listed(out, at - 1):
                    value, chosen = worth, at
        if not chosen:
            break
        out[RANKS + n_before] = chosen - 1
        sums += bins[chosen] if sign > 0 else -bins[chosen]
    return value


@inline
def _is_listed(test: Ints, rank: int) -> bool:
    is_there = False
    for at in range(RANKS, WIDTH):
        is_there |= test[at] == rank
    return is_there


@helper
def write(test: Ints, column: int, kind: int, rank: int) -> None:
    test[COLUMN], test[KIND], test[RANKS] = column, kind, rank
    for at in range(RANKS + 1, WIDTH):
        test[at] = UNUSED


@helper
def copy_test(source: Ints, out: Ints) -> None:
    for at in range(WIDTH):
        out[at] = source[at]
