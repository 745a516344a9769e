"""Negative selection, behind scikit-learn's interface for outliers."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import OutlierMixin
from sklearn.utils.validation import check_is_fitted

from ifthen.data.outliers import Outliers, no_outliers
from ifthen.data.target import Numbers
from ifthen.learners import settings
from ifthen.learners.base import Ignore, Learned, RuleLearner, Seed
from ifthen.learners.immune.alarm import STEPS, Steps, alarm_block, held_out_cutoff, steps_of
from ifthen.learners.immune.covering import detectors_for
from ifthen.learners.immune.genes import borders_of
from ifthen.learners.training import Training, usable_rows
from ifthen.messages import IfthenError
from ifthen.rules.conditions import Test
from ifthen.rules.schema import Schema
from ifthen.rules.statistics import measured_block
from ifthen.rules.table import Floats, Table
from ifthen.ruleset import RuleSet
from ifthen.search.encoding import encode

_USUAL_DETECTORS = 50
_USUAL_LENGTH = 3


@dataclass(kw_only=True, repr=False, eq=False)
class NegativeSelectionDetector(OutlierMixin, RuleLearner):  # type: ignore[misc]
    """An artificial immune system, whose detectors are rules that few normal rows meet.

    A row's anomaly score is the sum of the points of the detectors that fit it.

    Args:
        alarm_rate: The share of normal rows that may raise the alarm.
        tolerance: The greatest share of the training rows that one detector may match. With 0,
            every detector is something that no normal row has, and the score is coarser.
        max_rules: By default up to 50 detectors evolve, and rules for the columns' borders are
            added. With a limit, the borders get the room that the detectors leave.
        max_rule_length: By default, 3 for the detectors that evolve.
    """

    _settings: ClassVar = {
        **RuleLearner._settings,
        "alarm_rate": settings.between(0, 0.5),
        "tolerance": settings.between(0, 0.5),
        "max_rules": settings.whole(0, or_none=True),
        "max_rule_length": settings.whole(1, or_none=True),
    }
    alarm_rate: float = 0.01
    tolerance: float = 0.25
    max_rules: int | None = None
    max_rule_length: int | None = None
    ignore: Ignore = "auto"
    random_state: Seed = 0
    verbose: bool = False

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from rows that are taken to be normal. As in scikit-learn, y is not used."""
        return super().fit(X, y, sample_weight)

    def score_samples(self, X: Any) -> Floats:
        """Minus the anomaly score: the lower, the more abnormal."""
        check_is_fitted(self, "rules_")
        return 0 - self.rules_.anomaly_score(X)

    def decision_function(self, X: Any) -> Floats:
        """Below 0 for the rows that raise the alarm."""
        return self.score_samples(X) - self.offset_

    def _checked(self, y: Any) -> Any:
        return y

    def _training(self, table: Table, y: Any, sample_weight: Any) -> Training[Numbers]:
        known: Numbers = y if isinstance(y, Outliers) else no_outliers(table.n_rows)
        return Training(*usable_rows(table, known, sample_weight))

    def _learn(self, training: Training[Numbers], seed: int) -> Learned:
        normal, weights, digest = _normal_rows(training)
        random = np.random.default_rng(seed)
        breed = partial(self._bred, random=random)
        steps = breed(normal, weights)
        least = held_out_cutoff(breed, normal, weights, self.alarm_rate, random)
        borders = self._borders(normal, len(steps))
        block, cutoff = alarm_block(steps, borders, normal, weights, self.alarm_rate, least)
        block = measured_block(block, training.table, training.target.truth, training.weights, 1)
        details = {"outlier_class": getattr(training.target, "mark", None)}
        return Learned(block, digest, details=details, cutoffs=(cutoff,))

    def _bred(self, normal: Table, weights: Floats, random: np.random.Generator) -> Steps:
        most = _USUAL_DETECTORS if self.max_rules is None else self.max_rules
        length = min(self.max_rule_length or _USUAL_LENGTH, 2 * len(normal.values))
        detectors = detectors_for(normal, weights, self.tolerance, most, length, random)
        return steps_of(detectors, normal, weights)

    def _borders(self, normal: Table, n_detectors: int) -> list[Test]:
        longest = self.max_rule_length or np.inf
        room = None if self.max_rules is None else self.max_rules - n_detectors
        return [test for test in borders_of(normal) if test.size <= longest][:room]

    def _adopt(self, rules: RuleSet) -> None:
        super()._adopt(rules)
        # scikit-learn takes a score at the offset as normal, so it lies between two totals.
        self.offset_: float = round(0.5 / STEPS - (rules.model.cutoffs[0] or 0), 9)


def _normal_rows(training: Training[Numbers]) -> tuple[Table, Floats, str]:
    """Their weights and their hash. Rows and columns are in an order that their content decides."""
    table, known, weights = training.as_repeated_rows()
    rows = np.flatnonzero(known.values == 0)
    if not len(rows):
        raise IfthenError("Every row is a known outlier, so there is no normal row to learn from.")
    table, weights = table.take(rows), weights[rows]
    encoded = encode(table, np.zeros(len(rows), np.intp), weights)
    # The encoding's own order can tie rows whose ranks differ only in which column has which.
    keys = np.zeros(len(rows), np.uint64)
    for ranks in encoded.data.ranks:
        keys = keys * np.uint64(0x9E3779B97F4A7C15) + ranks[: len(rows)].astype(np.uint64)
    order = encoded.order[np.argsort(keys, kind="stable")]
    values = {column.name: table.values[column.name] for column in encoded.columns}
    table = replace(table, schema=Schema(tuple(encoded.columns)), values=values)
    return table.take(order), weights[order], encoded.digest
