"""How hard points are pulled towards 0: little where the rules are laws, much for tendencies."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.card import Card
from ifthen.rules.table import Floats

# The first rule is hardly shrunk, so that a law can show itself in a few rows.
FIRST_RIDGE = 0.1
# Normal errors reach this many standard deviations.
_USUAL_REACH = 3.5


class _Usual(NamedTuple):
    # Counts as one more term.
    ridge: float
    most: float
    # Points that were selected for being large are less large than they look.
    scepticism: float
    # How fast that grows as the penalty falls.
    power: float


# A number is in standard deviations. With many classes, the rare ones need large points.
_NUMBER = _Usual(4, 1000, 1.5, 0.35)
_TWO_CLASSES = _Usual(1, 3, 1.5, 0.35)
_MORE_CLASSES = _Usual(0.5, 1, 1.1, 0)
_LABELS = _Usual(0.5, 3, 1.1, 0)


def with_own_ridge(card: Card, curvatures: Floats, penalty: float, rows: Rows) -> Card:
    """The ridge is one over the points' own mean square, as in MacKay's evidence method."""
    by_outputs = (_NUMBER, _TWO_CLASSES, _MORE_CLASSES)[min(rows.n_outputs, 3) - 1]
    usual, rarity = _LABELS if rows.has_labels else by_outputs, _rarity_of(rows)
    # How many of the terms the rows decide, rather than the ridge.
    n_settled = (curvatures / (curvatures + card.ridge)).sum()
    mean_square = ((card.points[1:] ** 2).sum() + 1 / usual.ridge) / (n_settled + 1)
    ridge = min(
        usual.scepticism * rarity / min(penalty, 1) ** usual.power / mean_square, usual.most
    )
    return replace(card, ridge=float(f"{ridge:.4g}"))


def _rarity_of(rows: Rows) -> float:
    """Rules for a rare class rest on few rows, so luck has more part in their points."""
    if rows.n_outputs != 2 or rows.has_labels:
        return 1.0
    share = float(np.average(rows.truth, weights=rows.weights))
    return float(max(4 * share * (1 - share), 0.05) ** -0.4)


def with_own_tail(card: Card, largest_error: float) -> Card:
    """Bernstein's inequality says how much a few wild errors can seem to gain by luck."""
    excess = max(largest_error - _USUAL_REACH / card.precision**0.5, 0)
    return replace(card, tail=excess * card.precision / 3)
