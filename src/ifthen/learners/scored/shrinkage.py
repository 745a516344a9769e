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
_LABELS = _Usual(0.5, 30, 2.2, 0)


def with_own_ridge(card: Card, curvatures: Floats, penalty: float, rows: Rows) -> Card:
    """The ridge is one over the points' own mean square, as in MacKay's evidence method."""
    by_outputs = (_NUMBER, _TWO_CLASSES, _MORE_CLASSES)[min(rows.n_outputs, 3) - 1]
    usual = _LABELS if rows.has_labels else by_outputs
    # How many of the terms the rows decide, rather than the ridge.
    n_settled = (curvatures / (curvatures + card.ridge)).sum()
    # A rare label starts from long odds, and needs larger points than a common one.
    scales = _evenness(rows) ** 0.5 if rows.has_labels else np.ones(rows.n_outputs)
    mean_square = ((scales * card.points[1:] ** 2).sum() + 1 / usual.ridge) / (n_settled + 1)
    # Rules for a rare class rest on few rows, so luck has more part in their points.
    is_two_class = usual is _TWO_CLASSES
    rarity = max(_evenness(rows)[1], 0.05) ** -0.4 if is_two_class else 1
    ridge = min(
        usual.scepticism * rarity / min(penalty, 1) ** usual.power / mean_square, usual.most
    )
    return replace(card, ridge=np.array([float(f"{each:.4g}") for each in ridge * scales]))


def _evenness(rows: Rows) -> Floats:
    """1 for a class or a label that half of the rows have, and near 0 for a rare one."""
    return np.asarray(4 * rows.shares * (1 - rows.shares)).clip(min=1e-4)


def with_own_tail(card: Card, largest_error: float) -> Card:
    """Bernstein's inequality says how much a few wild errors can seem to gain by luck."""
    excess = max(largest_error - _USUAL_REACH / card.precision**0.5, 0)
    return replace(card, tail=excess * card.precision / 3)
