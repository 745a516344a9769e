"""What each part of a model must earn, in nats of loss saved, and how large a model may be.

The best of N useless tests saves about log N by luck, so that is the price of naming one. A model
of k rules could list them in any order, which takes log k off each.
"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ifthen.learners.scored.bodies import COLUMN, Body, listed
from ifthen.learners.scored.card import Card
from ifthen.rules.table import Floats
from ifthen.search.encoding import Encoded

# Neighbouring cuts say much the same, so a column of numbers counts as at most this many tests.
_DISTINCT_CUTS = 48
# Each condition beyond a rule's first was chosen with the others, from still more candidates.
_PREMIUM = 1.0
# Taken off each rule. With more, rules from noise make further ones cheap enough to follow.
_ALLOWANCE = 1.25
_LEAST_A_CONDITION = 0.6
# Naming the class is not charged in full, since most rules are real for more than one.
_CLASS_SHARE = 0.65
# For each class that a rule scores. A useless one saves 0.5 on average.
_HEAD = 0.75
# On tables of more rows, prices rise in proportion: a rule should matter, and not just be real.
_LARGE = 20_000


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
    _sums: dict[Body, float] = field(default_factory=dict)

    @property
    def conditions(self) -> Floats:
        return self.by_column * self.factor

    @property
    def head(self) -> float:
        return self.by_head * self.factor

    def times(self, factor: float) -> "Prices":
        return replace(self, factor=self.factor * factor)

    def of_rules(self, card: Card, n_rules: float) -> Floats:
        """For the tests of each of a card's rules, in a model that has so many."""
        for body in card.bodies:
            if body not in self._sums:
                self._sums[body] = sum(self.by_column[t[COLUMN]] * len(listed(t)) for t in body)
        full = np.array([self._sums[body] for body in card.bodies])
        reduced = full - self.rebate - math.log(max(n_rules, 1))
        least = _LEAST_A_CONDITION * card.sizes
        return np.asarray(self.factor * np.maximum(reduced, least) * (card.sizes > 0))

    def of_card(self, card: Card) -> float:
        # The geometric mean of 1 to k, since the rules came one after another.
        typical = math.exp(math.lgamma(card.n_rules + 1) / max(card.n_rules, 1))
        tests = self.of_rules(card, typical)[card.in_use].sum()
        return float(tests + self.head * card.scores[1:].sum())

    def objective(self, card: Card) -> float:
        return card.loss + self.of_card(card)


def usual_prices(encoded: Encoded, n_outputs: int, n_rows: float) -> Prices:
    rebate = _PREMIUM + _ALLOWANCE - _CLASS_SHARE * _naming_a_class(n_outputs)
    return Prices(_naming(encoded) + _PREMIUM, rebate, _HEAD, max(1, float(n_rows) / _LARGE))


def first_prices(encoded: Encoded, n_outputs: int) -> Prices:
    """The first rule pays in full, for each test's direction too, so that noise gets no rules."""
    return Prices(_naming(encoded) + math.log(2), 0.0, _HEAD + _naming_a_class(n_outputs))


def _naming_a_class(n_outputs: int) -> float:
    return math.log(max(n_outputs - 1, 1))


def _naming(encoded: Encoded) -> Floats:
    """The logarithm of the number of columns, and of the number of tests on each."""
    n_values = np.array([len(values) for values in encoded.values])
    by_value = np.where(n_values == 2, 1, n_values)
    n_tests = np.where(encoded.data.ordered, np.minimum(n_values - 1, _DISTINCT_CUTS), by_value)
    return np.asarray(np.log(max(np.count_nonzero(n_values > 1), 1) * n_tests.clip(min=1)))
