"""What the covering learners share: classes in turn, rarest first, ending in a decision list."""

from abc import abstractmethod

import numpy as np

from ifthen.learners.base import Learned
from ifthen.learners.covering.problem import Asked, Candidate, Problem
from ifthen.learners.greedy import GreedyClassifier
from ifthen.learners.steering.given import Given
from ifthen.learners.steering.steer import Steer
from ifthen.learners.training import ClassTraining
from ifthen.search import bitsets
from ifthen.search.encoding import Encoded
from ifthen.search.searcher import Searcher, Tests


class CoveringClassifier(GreedyClassifier):
    @abstractmethod
    def _rules_for(self, problem: Problem) -> list[Candidate]:
        """The rules for one class."""

    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned:
        given = Given(Steer(self, training), encoded)
        searcher = Searcher(given.encoded, seed, self.max_rule_length)
        rules = self._cover_classes(searcher, given, training)
        conditions = [given.conditions(tests.tolist()) for tests in rules]
        return Learned(self._steered("first", conditions, given.steer), encoded.digest)

    def _cover_classes(
        self, searcher: Searcher, given: Given, training: ClassTraining
    ) -> list[Tests]:
        # Class weights have no say in the order: balanced ones would make every class equal.
        counts = training.target.counts(training.weights * given.steer.left_by_fixed())
        order = [label for label in np.argsort(counts, kind="stable").tolist() if counts[label]]
        weights = (counts * training.class_weights)[order]
        rules: list[Tests] = []
        rows = bitsets.pack(given.left_by(given.fixed))
        for position, label in enumerate(order[:-1]):
            share = weights[position] / weights[position:].sum()
            problem = Problem(
                searcher,
                rows,
                searcher.rows_of(label),
                float(share),
                Asked(given, label, float(training.class_weights[label])),
            )
            found = self._rules_for(problem)
            for rule in found:
                if not len(rule.tests):
                    return rules
                rules.append(rule.tests)
            rows = problem.left_by(found)
        return rules
