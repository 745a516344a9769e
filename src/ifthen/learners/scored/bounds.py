"""Steering as scored rules see it: the rules to start from, and what a rule may be."""

from dataclasses import replace

import numpy as np

from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.bodies import (
    ABOVE,
    AMONG,
    AT_MOST,
    COLUMN,
    FIXED,
    KIND,
    MOST_LISTED,
    NOT_AMONG,
    RANKS,
    Body,
    Test,
    size_of,
    test_of,
)
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import Objective
from ifthen.learners.steering.given import Given
from ifthen.rules.table import Floats
from ifthen.search.histograms import GAP


class Bounds:
    """The total is monotone if each rule is: if its points have the sign that its cuts ask for."""

    def __init__(self, given: Given, rows: Rows) -> None:
        self.given, self.steer, self._rows = given, given.steer, rows
        self.trends = np.array(
            [self.steer.trends.get(c.name, 0) for c in given.encoded.columns], np.float64
        )
        self.fixed: list[Body] = [(test_of(column, FIXED),) for column in given.fixed]
        self.open = [tuple(sorted(map(self._test_on, parts))) for parts in given.open]
        # The conditions of the open rules that their tests are too short to count.
        self.n_uncounted = sum(self._size(body) - size_of(body) for body in self.open)

    def started(self, base: Card) -> Card:
        """With the expert's rules, as yet at 0 points."""
        card = base.with_bodies([*self.fixed, *self.open])
        return replace(card, scores=base.scores.repeat(len(card.bodies), axis=0)).tidied()

    def allows(self, body: Body) -> bool:
        is_unequal = any(test[KIND] == NOT_AMONG and test[RANKS] != GAP for test in body)
        return (
            (self.steer.not_equal or not is_unequal)
            and not (self.n_uncounted and self._size(body) > (self.steer.longest or np.inf))
            and len(self._signs(body)) < 2
            and self.shortfall(body) <= 1
            and all((self._rows.cover(body) != self._rows.cover(own)).any() for own in self.fixed)
        )

    def shortfall(self, body: Body) -> float:
        """The least coverage, over the rule's."""
        least = self.steer.least_rows
        return least and least / max(self.given.coverage(self._rows.cover(body)), 1e-9)

    def signs(self, card: Card) -> Floats:
        """The sign that each rule's points must have, or 0 for either."""
        return np.array([sum(self._signs(body)) for body in card.bodies], np.float64)

    def monotone(self, card: Card, tolerance: float = 0.01) -> Card:
        """A fitted card, less the rules whose points have come out with the wrong sign."""
        while self.steer.trends and (leads := self.signs(card) * card.points[:, -1]).min() < 0:
            scores = card.scores.copy()
            scores[leads.argmin()] = False
            card = replace(card, scores=scores).tidied()
            card = Objective(self._rows.totals(card.bodies), card).fitted(tolerance=tolerance)
        return card

    def _signs(self, body: Body) -> set[int]:
        if not self.steer.trends:
            return set()
        given = (c for test in body for c in self.given.meanings.get(test[COLUMN], ()))
        cuts = (test for test in body if test[KIND] in (AT_MOST, ABOVE))
        own = {int(self.trends[cut[COLUMN]]) * (1 if cut[KIND] == ABOVE else -1) for cut in cuts}
        return own - {0} | self.steer.signs(given)

    def _test_on(self, column: int) -> Test:
        """Only rank 0 has rows; the others make the test as long as the condition."""
        return test_of(column, AMONG, *range(min(self.given.size_of(column), MOST_LISTED)))

    def _size(self, body: Body) -> int:
        return sum(max(self.given.size_of(test[COLUMN]), size_of((test,))) for test in body)
