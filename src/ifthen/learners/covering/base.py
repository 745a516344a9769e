"""What the covering learners share: classes in turn, rarest first, ending in a decision list."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ifthen.learners import settings
from ifthen.learners.base import ClassWeight, Ignore, Learned, RuleClassifier, Seed
from ifthen.learners.covering.budget import Labelled, best_within
from ifthen.learners.covering.problem import Candidate, Problem
from ifthen.learners.outcomes import fitted_block
from ifthen.learners.training import ClassTraining
from ifthen.search.encoding import encode
from ifthen.search.searcher import Searcher
from ifthen.search.thresholds import Decoder


@dataclass(kw_only=True, repr=False, eq=False)
class CoveringClassifier(RuleClassifier):
    _settings: ClassVar = {
        **RuleClassifier._settings,
        "max_rules": settings.whole(0, or_none=True),
        "max_rule_length": settings.whole(1, or_none=True),
    }
    max_rules: int | None = None
    max_rule_length: int | None = None
    class_weight: ClassWeight = None
    ignore: Ignore = "auto"
    random_state: Seed = 0
    verbose: bool = False

    @abstractmethod
    def _rules_for(self, problem: Problem) -> list[Candidate]:
        """The rules for one class."""

    def _learn(self, training: ClassTraining, seed: int) -> Learned:
        table, target, weights = training.as_repeated_rows()
        encoded = encode(table, target.codes, weights)
        searcher = Searcher(encoded, seed, self.max_rule_length)
        rules, default = self._cover_classes(searcher, training)
        if self.max_rules is not None and len(rules) > self.max_rules:
            rules = best_within(searcher, rules, default, self.max_rules)
        decoder = Decoder(encoded)
        conditions = [decoder.conditions(tests.tolist()) for tests, _ in rules]
        return Learned(fitted_block("first", conditions, training), encoded.digest)

    def _cover_classes(
        self, searcher: Searcher, training: ClassTraining
    ) -> tuple[list[Labelled], int]:
        # Class weights have no say in the order: balanced ones would make every class equal.
        counts = training.class_counts
        order = [label for label in np.argsort(counts, kind="stable").tolist() if counts[label]]
        weights = (counts * training.class_weights)[order]
        rules: list[Labelled] = []
        rows = searcher.all_rows
        for position, label in enumerate(order[:-1]):
            share = weights[position] / weights[position:].sum()
            problem = Problem(searcher, rows, searcher.rows_of(label), float(share))
            found = self._rules_for(problem)
            for rule in found:
                if not len(rule.tests):
                    return rules, label
                rules.append((rule.tests, label))
            rows = problem.left_by(found)
        return rules, order[-1]
