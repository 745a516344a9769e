"""Scored rules for classes and for numbers."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ifthen.data.labels import Labels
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
from ifthen.learners.scored.bounds import Bounds
from ifthen.learners.scored.planning import Plan
from ifthen.learners.scored.standardising import standardised
from ifthen.learners.scored.wording import Wording
from ifthen.learners.steering.given import Given
from ifthen.learners.steering.options import MONOTONE, STEERING, Steered
from ifthen.learners.steering.steer import Steer
from ifthen.learners.training import ClassTraining, Training
from ifthen.rules.model import Block, Outcome, Rule
from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search.encoding import encode

MOST_CONDITIONS = 5000
_LONGEST_ASKED = 64
# The base of a class that has no training rows, as happens in a fold.
_NEVER = -20.0
# Row order follows a class, which has 12 bits; a number's rank stands in for one.
_N_GROUPS = 4096

_ALLOWED = {
    "max_conditions": settings.whole(0, or_none=True, most=MOST_CONDITIONS),
    "penalty": settings.between(0.01, 1000, or_none=True),
    "max_rules": settings.whole(0, or_none=True),
    "max_rule_length": settings.whole(1, or_none=True, most=_LONGEST_ASKED),
    "monotone": MONOTONE,
    **STEERING,
}

# From a rule's points, which of them are in use, and the decimals to keep, to its outcome.
Writer = Callable[[Floats, Mask, int], Outcome]


@dataclass(kw_only=True, repr=False, eq=False)
class ScoredRules(Steered, RuleLearner):
    """Rules whose points add up.

    Args:
        max_conditions: The most conditions in all the rules together. The learner makes the best
            use of them that it can find. With None, `penalty` decides, up to 300.
        penalty: Scales what a rule must earn; less gives more rules. None is 1, or 0.4 where
            `max_conditions` leaves room and that does better on held-out rows.
        monotone: For some columns, "up" or "down": the only way in which the number, or the
            probability of the second of two classes, may move as the column rises.

    The other parameters are described at `Steered` and `RuleLearner`. Nothing is drawn at random.
    """

    max_conditions: int | None = None
    penalty: float | None = None
    monotone: Mapping[str, str] | None = None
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

    def _scored(self, given: Given, rows: Rows, unit: float, write: Writer) -> Learned:
        bounds, wording = Bounds(given, rows), Wording(rows, given)
        card = scorecard.plainer(Plan(bounds, self.penalty).card(rows), rows, bounds)
        card = wording.with_best_cuts(card)
        card, places = scorecard.rounded(card, rows, bounds, unit)
        written = {
            card.bodies[at]: write(card.points[at], card.scores[at], places)
            for at in 1 + scorecard.reading_order(card.points[1:])
        }
        # A fixed rule stays, even if it has earned no points.
        nothing = write(0 * card.points[0], card.scores[0], places)
        outcomes = dict.fromkeys(bounds.fixed, nothing) | written
        rules = tuple(Rule(wording.of(body), outcome) for body, outcome in outcomes.items())
        training = given.steer.training
        base = self._base(write(card.points[0], card.scores[0], places + 1), training, places + 1)
        block = with_statistics(Block("add", rules, Rule((), base)), training)
        return Learned(block, given.encoded.digest, scorecard.importances(card, rows, wording))


@dataclass(kw_only=True, repr=False, eq=False)
class ScoredRulesClassifier(RuleClassifier, ScoredRules):
    """A scorecard: rules add points to classes, and the totals give the probabilities.

    Given several labels for a row, each label has a total, and a rule may add to several.
    The parameters are described at `ScoredRules`.
    """

    _settings: ClassVar = {**RuleClassifier._settings, **_ALLOWED}
    takes_labels: ClassVar = True
    class_weight: ClassWeight = None

    def _learn(self, training: Training[Any], seed: int) -> Learned:
        if isinstance(training, ClassTraining):
            return self._for_classes(training)._replace(link="softmax")
        return self._for_labels(training)._replace(link="logistic")

    def _for_classes(self, training: ClassTraining) -> Learned:
        table, target, weights = training.as_repeated_rows()
        counts, factors = training.class_counts, training.class_weights
        # Class weights make no new evidence: the rows are worth their effective number.
        encoded = encode(table, target.codes, weights * (counts @ factors) / (counts @ factors**2))
        given, classes = Given(Steer(self, training), encoded), np.flatnonzero(counts)
        if len(classes) == 1:
            return _constant(given, tuple(0.0 if count else _NEVER for count in counts))
        # A monotone column speaks of the second class.
        is_settled = set(target.classes) == {0, 1} or self.monotone
        if len(classes) == 2 and counts[classes[0]] < counts[classes[1]] and not is_settled:
            # The second class gets the points, and people think in terms of the rarer.
            classes = classes[::-1]
        positions = np.zeros(len(counts))
        positions[classes] = range(len(classes))

        rows = Rows(given.encoded.data, positions[encoded.labels], len(classes))
        return self._scored(given, rows, 1, partial(_outcome, classes, len(counts)))

    def _for_labels(self, training: Training[Labels]) -> Learned:
        table, labels, weights = training.as_repeated_rows()
        members, codes = labels.sets
        encoded = encode(table, codes, weights)
        given = Given(Steer(self, training), encoded)
        varying = np.flatnonzero(members.any(axis=0) & ~members.all(axis=0))
        if not len(varying):
            return _constant(given, self._base((None,) * len(labels.outputs), training, 0))
        truth, by_label = encoded.labels.astype(np.float64), members[:, varying].T.copy()
        if len(varying) == 1:
            # Its two sets are two classes, of which the second gets the points.
            rows, varying = Rows(given.encoded.data, truth, 2), varying.repeat(2)
        else:
            rows = Rows(given.encoded.data, truth, len(varying), by_label)
        write = partial(_outcome, varying, len(labels.outputs))
        return self._scored(given, rows, 1, write)

    def _base(self, outcome: Outcome, training: Training[Any], places: int) -> Outcome:
        if isinstance(training, ClassTraining):
            pairs = zip(outcome, training.class_counts, strict=True)
            return tuple(own if count else _NEVER for own, count in pairs)
        constants = np.where(training.target.truth[0], -_NEVER, _NEVER).tolist()
        return tuple(c if own is None else own for own, c in zip(outcome, constants, strict=True))


def _constant(given: Given, base: Outcome) -> Learned:
    """For a target that never varies, where the fixed rules have nothing to add."""
    rules = tuple(Rule(rule.conditions, (0.0,) * len(base)) for rule in given.steer.fixed)
    block = with_statistics(Block("add", rules, Rule((), base)), given.steer.training)
    return Learned(block, given.encoded.digest)


def _outcome(outputs: Indices, n_all: int, points: Floats, scores: Mask, places: int) -> Outcome:
    """`outputs` says where each of the learned ones is among all."""
    own = dict(zip(outputs[scores].tolist(), points[scores].tolist(), strict=True))
    return tuple(round(own[at], places) + 0.0 if at in own else None for at in range(n_all))


@dataclass(kw_only=True, repr=False, eq=False)
class ScoredRulesRegressor(RuleRegressor, ScoredRules):
    """A number is the base plus the points of the rules that fit.

    The parameters are described at `ScoredRules`.
    """

    _settings: ClassVar = {**RuleRegressor._settings, **_ALLOWED}

    def _learn(self, training: Training[Numbers], seed: int) -> Learned:
        table, target, weights = training.as_repeated_rows()
        ranks = np.unique(target.values, return_inverse=True)[1]
        encoded = encode(table, ranks % _N_GROUPS, weights)
        given = Given(Steer(self, training), encoded)
        standard, unit = standardised(target.values, weights)
        rows = Rows(given.encoded.data, standard[encoded.order], 1)

        def write(points: Floats, _: Mask, places: int) -> Outcome:
            return (round(float(points[0]) * unit, places) + 0.0,)

        return self._scored(given, rows, unit, write)

    def _base(self, outcome: Outcome, training: Training[Numbers], places: int) -> Outcome:
        return (round((outcome[0] or 0) + training.moments[0], places),)
