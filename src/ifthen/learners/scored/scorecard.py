"""From the learned card to the rules that are printed: plain, rounded and in order."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.bodies import (
    ABOVE,
    AMONG,
    AT_MOST,
    COLUMN,
    NOT_AMONG,
    Body,
    Test,
    listed,
    test_of,
)
from ifthen.learners.scored.bounds import Bounds
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import Objective
from ifthen.learners.scored.wording import Wording
from ifthen.rules.conditions import tests_in
from ifthen.rules.table import Floats, Indices
from ifthen.search import bitsets
from ifthen.search.encoding import Encoded
from ifthen.search.histograms import GAP

# Rounding may cost this share of what the rules save.
_ROUNDING_LOSS = 0.002
_MOST_ROUNDINGS = 4
_CLOSELY = 1e-4


def plainer(card: Card, rows: Rows, bounds: Bounds) -> Card:
    """Points for one test are as good as the opposite points for its opposite, with a new base."""
    bodies, points = list(card.bodies), card.points.copy()
    for rule, body in enumerate(card.bodies):
        if len(body) != 1 or body[0][COLUMN] in bounds.given.meanings:
            continue
        opposite = _plainer_opposite(body[0], rows, bounds.given.encoded)
        if opposite and bounds.allows((opposite,)):
            bodies[rule] = (opposite,)
            points[0] += points[rule]
            points[rule] *= -1
    return replace(card, bodies=tuple(bodies), points=points).tidied()


def _plainer_opposite(test: Test, rows: Rows, encoded: Encoded) -> Test | None:
    """`=` rather than `!=`, `true` rather than `false`, and otherwise the side with fewer rows."""
    column, kind, ranks = test[0], test[1], listed(test)
    if ranks == [GAP]:
        return test_of(column, AMONG, GAP) if kind == NOT_AMONG else None
    if not encoded.data.bins[:, column].all():
        # A gap fails both a test and its opposite.
        return None
    if kind == NOT_AMONG:
        return test_of(column, AMONG, *ranks)
    if encoded.columns[column].kind == "boolean":
        return None if ranks[0] else test_of(column, AMONG, 1)
    # Of two equal sides, the upper or the second is taken.
    is_upper = kind == ABOVE or (kind == AMONG and ranks[0])
    if _share((test,), rows) < 0.5 + (1e-9 if is_upper else -1e-9):
        return None
    if kind == AMONG:
        return test_of(column, AMONG, 1 - ranks[0]) if len(encoded.values[column]) == 2 else None
    return test_of(column, ABOVE if kind == AT_MOST else AT_MOST, ranks[0])


def _share(body: Body, rows: Rows) -> float:
    return float(
        rows.weights[bitsets.unpack(rows.cover(body), len(rows.truth))].sum() / rows.weights.sum()
    )


def rounded(card: Card, rows: Rows, bounds: Bounds, unit: float) -> tuple[Card, int]:
    """Fitted closely, with as few decimals as cost next to nothing; and their number.

    A point is worth `unit`. The base is fitted last, so predictions average out at the true rates.
    """
    totals, bodies = rows.totals(card.bodies), card.bodies
    card = bounds.monotone(Objective(totals, card).fitted(tolerance=_CLOSELY), _CLOSELY)
    totals = totals if card.bodies == bodies else rows.totals(card.bodies)
    is_base = (np.arange(len(card.bodies)) == 0)[:, None]
    only_base = replace(card, points=card.points * is_base)
    without_rules = Objective(totals, only_base).with_best_base().loss
    allowed = card.loss + _ROUNDING_LOSS * max(without_rules - card.loss, 0)
    fewest = 1 - math.ceil(math.log10(unit))
    for places in range(fewest, fewest + _MOST_ROUNDINGS):
        points = np.round(card.points * unit, places) / unit
        scores = card.scores & ((points != 0) | is_base)
        result = Objective(totals, replace(card, points=points, scores=scores)).with_best_base()
        if result.loss <= allowed + 1e-6:
            break
    return result.tidied(), places


def importances(card: Card, rows: Rows, wording: Wording) -> dict[str, float]:
    """How far each rule moves the average row's total, shared equally among its columns."""
    moved: dict[str, float] = defaultdict(float)
    for body, points in zip(card.bodies[1:], card.points[1:], strict=True):
        share, columns = _share(body, rows), {test.column for test in tests_in(wording.of(body))}
        for name in columns:
            moved[name] += np.abs(points).sum() * share * (1 - share) / len(columns)
    total = sum(moved.values()) or 1
    ranked = sorted((-round(float(amount / total), 6), name) for name, amount in moved.items())
    return {name: -share for share, name in ranked}


def reading_order(points: Floats) -> Indices:
    """Grouped by the class that they affect most, for before against, and the largest first."""
    outputs = np.abs(points).argmax(axis=1)
    strongest = points[np.arange(len(points)), outputs]
    return np.lexsort((-np.abs(strongest), strongest < 0, outputs))
