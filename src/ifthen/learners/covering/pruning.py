"""The pruner, and the values by which learners prune."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from ifthen.learners.covering.problem import Candidate, Problem
from ifthen.search.bitsets import Bits
from ifthen.search.searcher import Tests

# From the positive and negative weight that a rule covers, and that all the rows have.
Value = Callable[[float, float, float, float], float]


def smoothed_precision(p: float, n: float, all_p: float, all_n: float) -> float:
    """JRip's form of Cohen's (p - n) / (p + n), which stays defined when nothing is covered."""
    return (p + 1) / (p + n + 2)


def precision(p: float, n: float, all_p: float, all_n: float) -> float:
    return p / (p + n) if p + n else 0.5


def accuracy(p: float, n: float, all_p: float, all_n: float) -> float:
    return (p + all_n - n) / (all_p + all_n) if all_p + all_n else 0.0


def prune(
    problem: Problem,
    tests: Tests,
    rows: Bits,
    value: Value,
    deleting: Literal["final", "any"] = "final",
) -> Candidate:
    """Delete tests for the best value on `rows`. The shorter rule wins a tie."""
    if deleting == "any":
        return problem.candidate(_delete_any(problem, tests, rows, value))
    covers = problem.searcher.prefix_covers(tests, problem.rows)
    (all_p, all_n), *prefixes = problem.count_each(covers, rows)
    values = [smoothed_precision(all_p, all_n, all_p, all_n)]
    values += [value(p, n, all_p, all_n) for p, n in prefixes]
    length = values.index(max(values))
    return Candidate(tests[:length], covers[length].copy())


def _delete_any(problem: Problem, tests: Tests, rows: Bits, value: Value) -> Tests:
    """Greedily, while the value does not fall and more than one test is left."""
    every = problem.count(rows)
    current = value(*problem.count(problem.searcher.cover(tests, rows)), *every)
    while len(tests) > 1:
        without_each = problem.count_each(problem.searcher.covers_without_each(tests, rows), rows)
        # Later tests were grown on fewer rows, so they go first in a tie.
        best, position = max((value(*counts, *every), i) for i, counts in enumerate(without_each))
        if best < current:
            break
        tests, current = np.delete(tests, position, axis=0), best
    return tests
