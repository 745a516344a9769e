"""Choosing the rules: grow past what pays, revise, and cut back.

The proposer searches rows for ideas. Every decision is made on sums over all the batches.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ifthen import progress
from ifthen.learners.scored.adding import with_best
from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.bounds import Bounds
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.dropping import Cut, without_worst
from ifthen.learners.scored.fitting import Objective
from ifthen.learners.scored.prices import Limits, Prices
from ifthen.learners.scored.proposing import Proposer
from ifthen.learners.scored.shrinkage import FIRST_RIDGE, with_own_ridge, with_own_tail
from ifthen.messages import count

# Each round may add this share of the rules, and one that adds under `_SLOW` of them is stalling.
_GROWTH, _SLOW = 0.5, 0.04
# Rules that nearly pay are let in for a while, since others may make them pay.
_DISCOUNT = 0.8
# The search sees prices at this share of what the latest rules earned, so short rules come first.
_PACE = 0.4
# However many the rows, prices rise by at most this factor for each nat that the first rule saves.
_BULK_A_NAT = 0.005
# Cutting back can overshoot, and a limit that is less full than this is filled again.
_FULL = 0.98


class Effort(NamedTuple):
    n_cycles: int
    # Factors on the prices: for a table of many rows, and for one that proves rich in rules.
    bulk: float
    if_rich: float


class Selection:
    def __init__(self, rows: Rows, bounds: Bounds, proposer: Proposer, penalty: float) -> None:
        self._rows, self._bounds, self._proposer, self._penalty = rows, bounds, proposer, penalty
        # What the latest rules earned, over their price at a factor of 1.
        self._earnings = 1.0

    def best(self, first: Prices, prices: Prices, limits: Limits, effort: Effort) -> Card:
        """The first rule must earn `first` for there to be any."""
        base = self._fitted(self._bounds.started(base_card(self._rows)))
        has_room = limits.have_room_beside(base)
        card = (self._with_more(base, first, 1, limits, True) if has_room else None) or base
        if not card.n_rules:
            return card
        prices = prices.times(max(1, min(effort.bulk, _BULK_A_NAT * (base.loss - card.loss))))
        self._note_earnings(base, card, prices)
        for _ in range(effort.n_cycles):
            card, prices, dearness = self._cycled(card, prices, limits, effort.if_rich)
        if dearness > 1 and card.size < _FULL * limits.conditions:
            card, _ = self._cut_back(self._grown(card, prices, limits), prices, limits)
        return card

    def _cycled(
        self, card: Card, prices: Prices, limits: Limits, if_rich: float
    ) -> tuple[Card, Prices, float]:
        card, prices = self._adapted(card, prices)
        card = self._grown(card, prices.times(_DISCOUNT), limits.widened())
        card, prices = self._adapted(card, prices)
        final = prices
        if prices.is_rich and if_rich < 1 and limits.have_room_beside(card):
            final = prices.times(if_rich)
            card = self._grown(card, final, limits.widened())
        card, dearness = self._cut_back(card, final, limits)
        return card, prices, dearness

    def _fitted(self, card: Card) -> Card:
        return self._bounds.monotone(Objective(self._rows.totals(card.bodies), card).fitted())

    def _adapted(self, card: Card, prices: Prices) -> tuple[Card, Prices]:
        """The ridge and the prices that suit the rules found so far."""
        totals = self._rows.totals(card.bodies)
        curvatures = Objective(totals, card).curvatures()
        worths = ((curvatures + card.ridge) * card.points**2).sum(axis=1) / 2
        shrunk = with_own_ridge(card, curvatures, self._penalty, self._rows)
        return self._bounds.monotone(Objective(totals, shrunk).fitted()), prices.beside(
            card, worths
        )

    def _guarded(self, card: Card) -> Card:
        is_number = self._rows.n_outputs == 1
        return with_own_tail(card, self._proposer.largest_error(card)) if is_number else card

    def _grown(self, card: Card, prices: Prices, limits: Limits) -> Card:
        """When growth stalls, one more round searches harder. Rules are revised as they double."""
        is_stalling, revised_at = False, 0
        while limits.have_room_beside(card):
            pace = 1 if is_stalling else self._pace(prices)
            more = self._with_more(card, prices, pace, limits, is_stalling)
            is_slow = more is None or more.n_rules - card.n_rules < _SLOW * len(card.bodies)
            if more is not None:
                self._note_earnings(card, more, prices)
                card = more
            if is_slow and is_stalling:
                break
            is_stalling = is_slow
            if len(card.bodies) >= 2 * revised_at and limits.have_room_beside(card):
                card, prices = self._adapted(card, prices)
                card = self._revised(card, prices.times(self._pace(prices)), limits)
                revised_at = len(card.bodies)
            progress.report(f"Growing rules: {count(card.size, 'condition')}")
        return card

    def _note_earnings(self, before: Card, after: Card, prices: Prices) -> None:
        paid = max(prices.of_card(after) - prices.of_card(before), prices.head)
        self._earnings = (before.loss - after.loss) / paid * prices.factor

    def _pace(self, prices: Prices) -> float:
        return max(1, _PACE * self._earnings / prices.factor)

    def _with_more(
        self, card: Card, prices: Prices, pace: float, limits: Limits, with_pairs: bool
    ) -> Card | None:
        """None unless the new rules pay."""
        self._rows.forget_all_but(card.bodies)
        card = self._guarded(card)
        n_new = min(math.ceil(_GROWTH * len(card.bodies)), limits.rules - card.n_rules)
        room = limits.conditions - card.size
        wider = card.with_bodies(
            self._proposer.new_rules(card, prices, pace, room, n_new, with_pairs)
        )
        totals, signs = self._rows.totals(wider.bodies), self._bounds.signs(wider)
        more = with_best(wider, totals, prices, limits, n_new, signs)
        more = more and self._bounds.monotone(more)
        return more if more and prices.objective(more) < prices.objective(card) else None

    def _revised(self, card: Card, prices: Prices, limits: Limits) -> Card:
        revised = self._proposer.revised(self._guarded(card), prices, limits.conditions - card.size)
        return min(card, self._fitted(revised), key=prices.objective) if revised else card

    def _cut_back(self, card: Card, prices: Prices, limits: Limits) -> Cut:
        """In two stages, so that the rules can be revised at the price that the limit sets."""
        excess, dearness = max(card.size - limits.conditions, 0), 1.0
        for stage in (limits._replace(conditions=limits.conditions + excess // 3), limits):
            card = self._revised(card, prices.times(dearness), stage)
            cut = without_worst(card, self._rows.totals(card.bodies), prices, stage)
            card, dearness = self._bounds.monotone(cut.card), max(dearness, cut.dearness)
        return Cut(card, dearness)


def base_card(rows: Rows) -> Card:
    """With two classes, only the second gets points."""
    n_outputs = rows.n_outputs
    points, scores = np.zeros((1, n_outputs)), np.ones((1, n_outputs), np.bool_)
    if rows.has_labels:
        points[0] = logit(rows.shares.clip(1e-6, 1 - 1e-6))
    elif n_outputs > 1:
        logs = np.log(np.bincount(rows.truth.astype(np.intp), rows.weights).clip(min=1e-3))
        points[0], scores[0, 0] = logs - (logs[0] if n_outputs == 2 else logs.mean()), n_outputs > 2
    return Card(((),), points, scores, np.full(n_outputs, FIRST_RIDGE))
