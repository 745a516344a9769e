"""Reduced error pruning of a whole rule set (Brunk and Pazzani, 1991)."""

import numpy as np

from ifthen import progress
from ifthen.learners.base import Learned
from ifthen.learners.covering.base import CoveringClassifier
from ifthen.learners.covering.loop import cover
from ifthen.learners.covering.problem import Candidate, Problem
from ifthen.learners.training import ClassTraining
from ifthen.messages import IfthenError, count
from ifthen.rules.table import Floats, Indices
from ifthen.search.bitsets import Bits
from ifthen.search.searcher import Tests

# On noisy data, memory grows with the square of the rows and time with the cube.
MOST_ROWS = 100_000


class REPClassifier(CoveringClassifier):
    """A decision list overfitted to two thirds of the rows, then pruned on the other third.

    The parameters are described at `RuleLearner`.
    """

    def _learn(self, training: ClassTraining, seed: int) -> Learned:
        if training.table.n_rows > MOST_ROWS:
            raise IfthenError(
                f"REP takes up to {MOST_ROWS:,} rows, and there are {training.table.n_rows:,}; "
                "I-REP and RIPPER were invented for tables of this size."
            )
        return super()._learn(training, seed)

    def _rules_for(self, problem: Problem) -> list[Candidate]:
        growing, pruning = problem.searcher.split(problem.rows)

        def next_rule(rows: Bits) -> Candidate | None:
            tests = problem.searcher.grow(rows, problem.positives, 0.0)
            is_pure = not (rows & ~problem.positives).any()
            return problem.candidate(tests) if len(tests) or is_pure else None

        theory = [rule.tests for rule in cover(problem, growing, next_rule)]
        return list(map(problem.candidate, prune_theory(problem, theory, pruning)))


def prune_theory(problem: Problem, theory: list[Tests], rows: Bits) -> list[Tests]:
    """Make the deletion, of a rule or a test, that helps accuracy most, until every one hurts."""
    if not theory:
        return []
    pruned = _Theory(problem, theory, rows)
    while pruned.delete_best():
        progress.report(f"Pruning: {count(len(pruned.rules), 'rule')} left for this class")
    return list(pruned.rules.values())


class _Theory:
    """Rules, with what each covers as it is and without each of its tests."""

    def __init__(self, problem: Problem, theory: list[Tests], rows: Bits) -> None:
        self.rules = dict(enumerate(theory))
        self._problem, self._rows = problem, rows
        self._starts = np.cumsum([0, *map(len, theory)])
        self._covers = np.zeros((len(theory), len(rows)), np.uint64)
        self._relaxed = np.zeros((self._starts[-1], len(rows)), np.uint64)
        self._deletable = np.zeros(self._starts[-1], np.bool_)
        for rule in self.rules:
            self._recount(rule)

    def delete_best(self) -> bool:
        """In a tie, a rule goes before a test, and what was grown later before what came first."""
        if not self.rules:
            return False
        so_far = np.bitwise_or.accumulate(self._covers, axis=0)
        twice = np.bitwise_or.reduce(self._covers[1:] & so_far[:-1], axis=0)
        rules, tests = np.array(list(self.rules)), np.flatnonzero(self._deletable)
        rule_gain, rule = _best(-self._margins(self._covers[rules], self._rows & ~twice), rules)
        test_gain, test = _best(
            self._margins(self._relaxed[tests], self._rows & ~so_far[-1]), tests
        )
        if max(rule_gain, test_gain) < 0:
            return False
        if rule_gain >= test_gain:
            del self.rules[rule]
        else:
            rule = int(self._starts.searchsorted(test, "right")) - 1
            self.rules[rule] = np.delete(self.rules[rule], test - self._starts[rule], axis=0)
        self._recount(rule)
        return True

    def _margins(self, covers: Bits, rows: Bits) -> Floats:
        counts = self._problem.searcher.tally(covers, self._problem.sides & rows)
        return counts[:, 0] - counts[:, 1]

    def _recount(self, rule: int) -> None:
        searcher, tests, start = self._problem.searcher, self.rules.get(rule), self._starts[rule]
        self._covers[rule] = 0 if tests is None else searcher.cover(tests, self._rows)
        self._deletable[start : self._starts[rule + 1]] = False
        if tests is not None and len(tests) > 1:
            self._deletable[start : start + len(tests)] = True
            self._relaxed[start : start + len(tests)] = searcher.covers_without_each(
                tests, self._rows
            )


def _best(gains: Floats, options: Indices) -> tuple[float, int]:
    return max(zip(gains.tolist(), options.tolist(), strict=True), default=(-1.0, -1))
