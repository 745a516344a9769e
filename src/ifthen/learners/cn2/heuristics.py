"""How good a rule is, given the weight of each class that it covers."""

import math
from typing import NamedTuple

from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.classes import x_log_x
from ifthen.search.compiling import helper, inline

HEURISTICS = ("entropy", "laplace", "m-estimate", "wracc")
ENTROPY, LAPLACE, M_ESTIMATE, WRACC = range(len(HEURISTICS))
# In an ordered list, a rule is for whichever class is commonest under it.
ANY_CLASS = -1
# Of two equally good rules, the one with more rows of its class wins.
_TIE = 1e-9
_SLIVER = 0.1


class Judge(NamedTuple):
    heuristic: int
    m: float
    # For each class, the least weight of it that a rule for it must cover.
    least: Floats
    # The likelihood ratio statistic that a rule must reach.
    critical: float
    # The weight of each class among the rows that are left, and then their total.
    left: Floats
    # The rows that a rule must cover, and for each class how many a unit of its weight is.
    least_rows: float
    rows_by_weight: Floats


@helper
def judged(counts: Floats, labels: Ints, target: int, judge: Judge) -> tuple[float, float]:
    """A rule's quality, and the most that a narrower rule could have; `labels` names `counts`."""
    weight = most = positive = 0.0
    label = target
    for at in range(len(counts)):
        weight += counts[at]
        if labels[at] == target or (target == ANY_CLASS and counts[at] > most):
            label, positive = labels[at], counts[at]
        most = counts[at] if counts[at] > most else most
    if positive == 0 or positive < judge.least[label]:
        return -math.inf, -math.inf
    if judge.least_rows and _n_rows(counts, labels, judge) < judge.least_rows:
        return -math.inf, -math.inf
    hope = _value(positive, positive, label, judge)
    for at in range(len(counts) if target == ANY_CLASS else 0):
        other = _value(counts[at], counts[at], labels[at], judge)
        hope = other if other > hope else hope
    quality = _value(positive, weight, label, judge)
    if judge.heuristic == ENTROPY:
        # Purity counts only in favour of the class that is wanted.
        quality -= _entropy(counts, weight) if positive == most else 100 - positive / weight
    # Class weights can leave only slivers of other classes, which are not worth a test.
    return quality, hope if weight - positive >= _SLIVER else quality


@inline
def _n_rows(counts: Floats, labels: Ints, judge: Judge) -> float:
    n_rows = 0.0
    for at in range(len(counts)):
        n_rows += counts[at] * judge.rows_by_weight[labels[at]]
    return n_rows


@inline
def _entropy(counts: Floats, weight: float) -> float:
    terms = 0.0
    for count in counts:
        terms += x_log_x(count)
    return (x_log_x(weight) - terms) / weight


@inline
def _value(positive: float, weight: float, label: int, judge: Judge) -> float:
    total = judge.left[-1]
    prior, tie = judge.left[label] / total, _TIE * positive / total
    if judge.heuristic == LAPLACE:
        return float((positive + 1) / (weight + len(judge.left) - 1) + tie)
    if judge.heuristic == M_ESTIMATE:
        return float((positive + judge.m * prior) / (weight + judge.m) + tie)
    return float((positive - weight * prior) / total + tie if judge.heuristic == WRACC else tie)


@helper
def is_significant(counts: Floats, labels: Ints, judge: Judge) -> bool:
    """Whether the classes under a rule differ from those of the rows that are left."""
    weight = statistic = 0.0
    for count in counts:
        weight += count
    for at in range(len(counts)):
        if counts[at] > 0:
            expected = weight * judge.left[labels[at]] / judge.left[-1]
            statistic += 2 * counts[at] * math.log(counts[at] / expected)
    return statistic >= judge.critical
