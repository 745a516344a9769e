"""Adding the best of some proposed rules to a model."""

import numpy as np

from ifthen.learners.scored.batches import Totals
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import Objective, terms_of
from ifthen.learners.scored.prices import Limits, Prices
from ifthen.learners.scored.stepwise import Tableau
from ifthen.learners.scored.sums import RULE
from ifthen.rules.table import Floats, Mask

# Beyond three times as many as are wanted, this many rules are judged in full.
_SHORTLIST = 16
_MOST_HEADS = 8
# Fitting takes time with the cube of the terms, so the later of many rules score fewer classes.
_HEADS_TIMES_RULES = 600


def with_best(
    card: Card, totals: Totals, prices: Prices, limits: Limits, n_new: int, signs: Floats
) -> Card | None:
    """The card's rules without points are the proposals. Old rules may also score more classes.

    `signs` has the sign that each rule's points must have, or 0.
    """
    costs = prices.of_rules(card) * ~card.in_use
    if card.tail:
        costs *= _exaggerations(card, totals)
    n_heads = int(np.clip(_HEADS_TIMES_RULES / (card.n_rules + n_new), 1, _MOST_HEADS))
    offered = card.scores | _promising(card, totals, costs, prices.head, n_heads, n_new)
    tableau = Tableau(totals, card, offered)
    _add_in_turn(tableau, card, costs, prices.head, limits, n_new, signs)
    if tableau.is_in.sum() == card.scores.sum():
        return None
    start, _ = tableau.cards()
    return Objective(totals, start).fitted(tableau.inverse()).tidied()


def _exaggerations(card: Card, totals: Totals) -> Floats:
    """How far outliers may flatter each rule's gain."""
    totals.loss(terms_of(card.scores), card.points[card.scores])
    every = terms_of(np.ones_like(card.scores))
    pulls, weights = np.abs(totals.slopes(every)), totals.slopes(every, True)
    smaller_sides = np.minimum(weights, weights[0] - weights).clip(min=1e-9)
    return np.asarray(1 + card.tail * pulls / smaller_sides)


def _promising(
    card: Card, totals: Totals, costs: Floats, head: float, n_heads: int, n_new: int
) -> Mask:
    """The few terms that would gain most on their own."""
    every = np.broadcast_to(card.scores[0], card.scores.shape)
    if card.scores[0].sum() == 1:
        return every
    totals.loss(terms_of(card.scores), card.points[card.scores])
    pulls, curvatures = (
        totals.slopes(terms_of(every), k).reshape(every.shape) for k in (False, True)
    )
    spreads = curvatures * (1 - curvatures / curvatures[0].clip(min=1e-12)) + card.ridge
    gains = np.where(card.scores, 0, pulls**2 / (2 * spreads)).round(6)
    places = np.argsort(np.argsort(-gains, axis=1, kind="stable"), axis=1)
    offered = (places < n_heads - card.scores.sum(axis=1, keepdims=True)) & (gains > head / 2)
    values = ((gains - head).clip(min=0) * offered).sum(axis=1) - costs
    offered[np.argsort(-values, kind="stable")[_SHORTLIST + 3 * n_new :]] = False
    return np.asarray(offered)


def _add_in_turn(
    tableau: Tableau,
    card: Card,
    costs: Floats,
    head: float,
    limits: Limits,
    n_new: int,
    signs: Floats,
) -> None:
    sizes, room = card.sizes * ~card.in_use, limits.conditions - card.size
    while n_new:
        worths, chosen = tableau.worths(False, head)
        whole_costs = costs + head * np.bincount(tableau.terms[:, RULE], chosen, len(costs))
        # Halfway between the greatest gain and the greatest gain for its price.
        values = ((sizes <= room) * (worths - costs) / np.sqrt(whole_costs + 1e-9)).round(6)
        if signs.any():
            values[signs * tableau.pulls() < 0] = 0
        best = int(values.argmax())
        if values[best] <= 0:
            return
        tableau.toggle(tableau.terms_among(best, chosen))
        room, n_new = room - sizes[best], n_new - bool(sizes[best])
        costs[best] = sizes[best] = 0
