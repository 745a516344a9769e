"""Scored rules for classes and for numbers."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ifthen.data.target import Numbers
from ifthen.learners import settings
from ifthen.learners.base import (
    ClassWeight,
    Ignore,
    Learned,
    RuleClassifier,
    RuleLearner,
    RuleRegressor,
    Seed,
)
from ifthen.learners.outcomes import with_statistics
from ifthen.learners.scored import scorecard
from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import Objective
from ifthen.learners.scored.prices import Limits, first_prices, usual_prices
from ifthen.learners.scored.proposing import Proposer
from ifthen.learners.scored.selection import Selection
from ifthen.learners.scored.shrinkage import Shrinkage
from ifthen.learners.scored.wording import Wording
from ifthen.learners.training import ClassTraining, Training
from ifthen.rules.model import Block, Outcome, Rule
from ifthen.rules.table import Floats, Mask
from ifthen.search.encoding import Encoded, encode

MOST_CONDITIONS = 5000
_READABLE_CONDITIONS = 300
_LONGEST, _LONGEST_ASKED = 7, 64
_PENALTY_WITH_LIMIT = 0.4
# The base of a class that has no training rows, as happens in a fold.
_NEVER = -20.0
# Row order follows a class, which has 12 bits; a number's rank stands in for one.
_N_GROUPS = 4096

_ALLOWED = {
    "max_conditions": settings.whole(0, or_none=True, most=MOST_CONDITIONS),
    "penalty": settings.between(0.01, 1000, or_none=True),
    "max_rules": settings.whole(0, or_none=True),
    "max_rule_length": settings.whole(1, or_none=True, most=_LONGEST_ASKED),
}

# From a rule's points, which of them are in use, and the decimals to keep, to its outcome.
Writer = Callable[[Floats, Mask, int], Outcome]


@dataclass(kw_only=True, repr=False, eq=False)
class ScoredRules(RuleLearner):
    """Rules whose points add up.

    Args:
        max_conditions: The most conditions in all the rules together. The learner makes the best
            use of them that it can find. With None, `penalty` decides, up to 300.
        penalty: Scales what a rule must earn; less gives more rules. None is 1, or 0.4 when
            `max_conditions` is given.

    The other parameters are described at `RuleLearner`. Nothing is drawn at random.
    """

    max_conditions: int | None = None
    penalty: float | None = None
    max_rules: int | None = None
    max_rule_length: int | None = None
    ignore: Ignore = "auto"
    random_state: Seed = 0
    verbose: bool = False

    @property
    def feature_importances_(self) -> Floats:
        """Each input's share of how far the rules move the average row's total."""
        check_is_fitted(self, "rules_")
        shares = self.rules_.record.importances
        return np.array([shares.get(name, 0.0) for name in self.rules_.schema.inputs])

    @abstractmethod
    def _base(self, outcome: Outcome, training: Any, places: int) -> Outcome:
        """The base as it is printed, from the one that was learned."""

    def _chosen(self, encoded: Encoded, rows: Rows) -> Card:
        is_limited = self.max_conditions is not None
        most = int(self.max_conditions or 0) if is_limited else _READABLE_CONDITIONS
        limits = Limits(most, most if self.max_rules is None else int(self.max_rules))
        penalty = float(self.penalty or (_PENALTY_WITH_LIMIT if is_limited else 1))
        prices = usual_prices(encoded, rows.n_outputs, rows.weights.sum()).times(penalty)
        first = first_prices(encoded, rows.n_outputs).times(float(self.penalty or 1))
        proposer = Proposer(encoded.data, rows, int(self.max_rule_length or _LONGEST))
        return Selection(rows, proposer, Shrinkage(penalty)).best(first, prices, limits)

    def _scored(
        self, encoded: Encoded, rows: Rows, training: Training[Any], unit: float, write: Writer
    ) -> Learned:
        card = scorecard.plainer(self._chosen(encoded, rows), rows, encoded)
        totals = rows.totals(card.bodies)
        card, places = scorecard.rounded(
            Objective(totals, card).fitted(tolerance=1e-4), totals, unit
        )
        wording = Wording(rows, encoded)
        # Short rules are worded first, since they have most rows to place a cut by.
        worded = {body: wording.of(body) for body in sorted(card.bodies, key=len)}
        rules = [
            Rule(worded[body], write(points, scores, places))
            for body, points, scores in zip(
                card.bodies[1:], card.points[1:], card.scores[1:], strict=True
            )
        ]
        in_order = tuple(rules[at] for at in scorecard.reading_order(card.points[1:]))
        base = Rule(
            (), self._base(write(card.points[0], card.scores[0], places + 1), training, places + 1)
        )
        block = with_statistics(Block("add", in_order, base), training)
        return Learned(block, encoded.digest, scorecard.importances(card, rows, encoded))


@dataclass(kw_only=True, repr=False, eq=False)
class ScoredRulesClassifier(RuleClassifier, ScoredRules):
    """A scorecard: rules add points to classes, and the totals give the probabilities.

    The parameters are described at `ScoredRules`.
    """

    _settings: ClassVar = {**RuleClassifier._settings, **_ALLOWED}
    _link: ClassVar = "softmax"
    class_weight: ClassWeight = None

    def _learn(self, training: ClassTraining, seed: int) -> Learned:
        table, target, weights = training.as_repeated_rows()
        encoded, counts = encode(table, target.codes, weights), training.class_counts
        classes = np.flatnonzero(counts)
        if len(classes) == 1:
            base = Rule((), tuple(0.0 if count else _NEVER for count in counts))
            return Learned(with_statistics(Block("add", (), base), training), encoded.digest)
        if len(classes) == 2 and counts[classes[0]] < counts[classes[1]]:
            # The second class gets the points, and people think in terms of the rarer.
            classes = classes[::-1]
        positions = np.zeros(len(counts))
        positions[classes] = range(len(classes))

        def write(points: Floats, scores: Mask, places: int) -> Outcome:
            own = dict(zip(classes[scores].tolist(), points[scores].tolist(), strict=True))
            return tuple(
                round(own[c], places) + 0.0 if c in own else None for c in range(len(counts))
            )

        return self._scored(
            encoded, Rows(encoded.data, positions[encoded.labels], len(classes)), training, 1, write
        )

    def _base(self, outcome: Outcome, training: ClassTraining, places: int) -> Outcome:
        return tuple(
            own if count else _NEVER
            for own, count in zip(outcome, training.class_counts, strict=True)
        )


@dataclass(kw_only=True, repr=False, eq=False)
class ScoredRulesRegressor(RuleRegressor, ScoredRules):
    """A number is the base plus the points of the rules that fit.

    The parameters are described at `ScoredRules`.
    """

    _settings: ClassVar = {**RuleRegressor._settings, **_ALLOWED}

    def _learn(self, training: Training[Numbers], seed: int) -> Learned:
        table, target, weights = training.as_repeated_rows()
        encoded = encode(
            table, np.unique(target.values, return_inverse=True)[1] % _N_GROUPS, weights
        )
        mean, spread = training.moments
        unit = spread if np.ptp(target.values) else abs(mean) / 1e9 or 1.0
        rows = Rows(encoded.data, (target.values[encoded.order] - mean) / unit, 1)

        def write(points: Floats, _: Mask, places: int) -> Outcome:
            return (round(float(points[0]) * unit, places) + 0.0,)

        return self._scored(encoded, rows, training, unit, write)

    def _base(self, outcome: Outcome, training: Training[Numbers], places: int) -> Outcome:
        return (round((outcome[0] or 0) + training.moments[0], places),)
