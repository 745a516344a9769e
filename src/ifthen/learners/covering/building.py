"""I-REP*: prune each rule as it is grown, and stop when the description gets too long."""

from collections.abc import Sequence

from ifthen.learners.covering.loop import LEAST_POSITIVE, cover
from ifthen.learners.covering.problem import Candidate, Problem
from ifthen.learners.covering.pruning import prune, smoothed_precision
from ifthen.search.bitsets import Bits

# How far the description may exceed the shortest so far.
SURPLUS_BITS = 64


def build(problem: Problem, start: Sequence[Candidate] = ()) -> list[Candidate]:
    """`start`, followed by rules for the positives that it leaves."""
    rows = problem.left_by(start)
    confusion = problem.nothing_covered.covering(*problem.count(problem.rows & ~rows))
    surplus = 0.0

    def next_rule(left: Bits) -> Candidate | None:
        nonlocal confusion, surplus
        growing, pruning = problem.searcher.split(left)
        grown = problem.grow(growing, left, LEAST_POSITIVE)
        rule = prune(problem, grown, pruning, smoothed_precision)
        positive, negative = problem.count(rule.cover & left)
        before, confusion = confusion, confusion.covering(positive, negative)
        added = problem.theory_bits(rule) + problem.data_bits(confusion) - problem.data_bits(before)
        surplus = max(surplus + added, 0)
        return rule if positive > negative and surplus <= SURPLUS_BITS else None

    return cover(problem, rows, next_rule, start)
