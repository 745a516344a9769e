"""Dropping the rules, and the single classes' points, that pay least."""

import math
from typing import NamedTuple

import numpy as np

from ifthen import progress
from ifthen.learners.scored.batches import Totals
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import Objective
from ifthen.learners.scored.prices import Limits, Prices
from ifthen.learners.scored.stepwise import Tableau
from ifthen.messages import count
from ifthen.rules.table import Floats, Mask

# The share of the rules that may go between two fits, and how many single terms count as a rule.
_AT_ONCE, _TERMS_A_RULE = 0.4, 5
_MOST_MISJUDGED = 3


class Cut(NamedTuple):
    card: Card
    # The most that a rule was worth for its price, of those that went to meet the limit.
    dearness: float


def without_worst(card: Card, totals: Totals, prices: Prices, limits: Limits) -> Cut:
    """Drop what does not pay, and then what pays least until the card is within the limits."""
    dearness, n_misjudged, spared = 1.0, 0, np.zeros_like(card.scores)
    while n_misjudged < _MOST_MISJUDGED and card.n_rules:
        is_over = card.size > limits.conditions or card.n_rules > limits.rules
        n_most = math.ceil(_AT_ONCE * card.n_rules / 4**n_misjudged)
        tableau = Tableau(totals, card, card.scores)
        ratio = _drop_in_turn(
            tableau, card, _scales(tableau, card, totals), prices, limits, n_most, spared
        )
        n_dropped = int((~tableau.is_in).sum())
        if not n_dropped:
            break
        starts = (Objective(totals, start) for start in tableau.cards())
        start = min(starts, key=lambda objective: objective.begin())
        fewer = start.fitted(tableau.inverse())
        if is_over or prices.objective(fewer) < prices.objective(card):
            card, dearness = fewer, max(dearness, ratio)
            if not is_over and n_dropped < n_most / 4:
                break
        else:
            n_misjudged += 1
            spared |= (card.scores & ~fewer.scores) * (n_most == 1)
        progress.report(f"Cutting rules back: {count(card.size, 'condition')}")
    return Cut(card.tidied(), dearness)


def _scales(tableau: Tableau, card: Card, totals: Totals) -> Floats:
    """A parabola misjudges large points: what each rule saves alone, over the parabola's figure."""
    scales = np.ones(len(card.bodies))
    for rule in np.flatnonzero(card.in_use)[1:].tolist():
        points = card.points[rule]
        saved = card.precision * totals.change(rule, -points) - card.ridge @ points**2 / 2
        scales[rule] = max(saved, 1e-9) / max(tableau.alone(rule), 1e-9)
    return scales


def _drop_in_turn(
    tableau: Tableau,
    card: Card,
    scales: Floats,
    prices: Prices,
    limits: Limits,
    n_most: float,
    spared: Mask,
) -> float:
    """Returns the most that a rule was worth for its price, if it went to save conditions."""
    rules, outputs = tableau.terms.T
    costs, may_go = prices.of_rules(card), (rules > 0) & ~spared[rules, outputs]
    size, n_rules, dearness = card.size, card.n_rules, 0.0
    while n_most > 0:
        n_heads, n_free = (
            np.bincount(rules, x, len(costs)) for x in (tableau.is_in, tableau.is_in & may_go)
        )
        worths = np.where(
            (n_free > 0) & (card.sizes > 0), tableau.worths(True, 0.0)[0] * scales, np.inf
        )
        ratios = (worths / (costs + n_heads * prices.head + 1e-9)).round(6)
        singles = tableau.single_worths() * scales[rules] / prices.head
        singles[~(tableau.is_in & may_go & (n_heads[rules] > 1))] = np.inf
        is_only_many = n_rules > limits.rules and size <= limits.conditions
        rule, term = int((worths if is_only_many else ratios).argmin()), int(singles.argmin())
        if singles[term] < min(1, ratios[rule]):
            tableau.toggle([term])
            n_most -= 1 / _TERMS_A_RULE
        elif ratios[rule] < 1 or size > limits.conditions or is_only_many:
            tableau.toggle(tableau.terms_among(rule, tableau.is_in))
            dearness = max(dearness, ratios[rule] * (size > limits.conditions))
            size, n_rules, n_most = size - card.sizes[rule], n_rules - 1, n_most - 1
        else:
            break
    return dearness
