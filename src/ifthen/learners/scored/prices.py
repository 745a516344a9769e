"""What each part of a model must earn, in nats of loss saved, and how large a model may be.

The best of N useless tests saves about log N by luck, so that is the price of naming one. Where k
rules have paid that in full, another is likelier to be real, and gets about log k back.
"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.bodies import COLUMN, Body, listed
from ifthen.learners.scored.card import Card
from ifthen.rules.table import Floats
from ifthen.search.encoding import Encoded

# Neighbouring cuts say much the same, so a column of numbers counts as at most this many tests
# for each factor of e in the rows.
_DISTINCT_CUTS = 8
# Each condition beyond a rule's first was chosen with the others, from still more candidates.
_PREMIUM = 1.25
# Taken off each rule. It trades weak real rules against false ones, and was set by experiment.
_ALLOWANCE = 1.4
# Weak rules grow commoner faster than strong ones do.
_WEAK_TO_STRONG = 1.4
# With so many proven rules, a table has far more real ones than false ones to find.
_RICH = 25
_LEAST_A_CONDITION = 0.6
# Naming the class is not charged in full, since most rules are real for more than one.
_CLASS_SHARE = 0.65
# For each class that a rule scores. A useless one saves 0.5 on average.
_HEAD = 0.75
# Labels are predicted best by more rules and heads, whose points are shrunk harder.
_LABEL_FACTOR, _LABEL_HEAD = 0.6, 0.4


class Limits(NamedTuple):
    conditions: int
    rules: int

    def have_room_beside(self, card: Card) -> bool:
        return card.size < self.conditions and card.n_rules < self.rules

    def widened(self) -> "Limits":
        return Limits(self.conditions * 5 // 4 + 3, self.rules * 5 // 4 + 1)


@dataclass(frozen=True)
class Prices:
    # For a condition on each column, before `factor`.
    by_column: Floats
    rebate: float
    # For each class that a rule gives points to, before `factor`.
    by_head: float
    factor: float = 1.0
    n_proven: int = 1
    _sums: dict[Body, float] = field(default_factory=dict)

    @property
    def conditions(self) -> Floats:
        return self.by_column * self.factor

    @property
    def is_rich(self) -> bool:
        return self.n_proven > _RICH

    @property
    def head(self) -> float:
        return self.by_head * self.factor

    def times(self, factor: float) -> "Prices":
        return replace(self, factor=self.factor * factor)

    def beside(self, card: Card, worths: Floats) -> "Prices":
        """For further rules in a model whose rules save these amounts."""
        full = replace(self, rebate=0, n_proven=1)
        proven = worths > full.of_rules(card) + self.head * card.scores.sum(axis=1)
        return replace(self, n_proven=1 + int(proven[1:].sum()))

    def of_rules(self, card: Card) -> Floats:
        """For the tests of each of a card's rules."""
        for body in card.bodies:
            if body not in self._sums:
                self._sums[body] = sum(self.by_column[t[COLUMN]] * len(listed(t)) for t in body)
        full = np.array([self._sums[body] for body in card.bodies])
        reduced, least = (
            full - self.rebate - _WEAK_TO_STRONG * math.log(self.n_proven),
            _LEAST_A_CONDITION * card.sizes,
        )
        return np.asarray(self.factor * np.maximum(reduced, least) * (card.sizes > 0))

    def of_card(self, card: Card) -> float:
        return float(self.of_rules(card)[card.in_use].sum() + self.head * card.scores[1:].sum())

    def objective(self, card: Card) -> float:
        return card.loss + self.of_card(card)


def usual_prices(encoded: Encoded, rows: Rows) -> Prices:
    rebate = _PREMIUM + _ALLOWANCE - _CLASS_SHARE * _naming_a_class(rows)
    if rows.has_labels:
        return Prices(_naming(encoded) + _PREMIUM, rebate, _LABEL_HEAD, _LABEL_FACTOR)
    return Prices(_naming(encoded) + _PREMIUM, rebate, _HEAD)


def first_prices(encoded: Encoded, rows: Rows) -> Prices:
    """The first rule pays in full, for each test's direction too, so that noise gets no rules."""
    return Prices(_naming(encoded) + math.log(2), 0.0, _HEAD + _naming_a_class(rows))


def _naming_a_class(rows: Rows) -> float:
    return math.log(rows.n_outputs if rows.has_labels else max(rows.n_outputs - 1, 1))


def _naming(encoded: Encoded) -> Floats:
    """The logarithm of the number of columns, and of the number of tests on each."""
    n_values = np.array([len(values) for values in encoded.values])
    by_value = np.where(n_values == 2, 1, n_values)
    by_cut = np.minimum(n_values - 1, _DISTINCT_CUTS * math.log(len(encoded.labels)))
    n_tests = np.where(encoded.data.ordered, by_cut, by_value)
    logs = np.log(max(np.count_nonzero(n_values > 1), 1) * n_tests.clip(min=1))
    # An expert's conditions come after the columns. They were not picked from many, so are free.
    return np.append(logs, np.zeros(len(encoded.data.ranks) - len(logs)))
