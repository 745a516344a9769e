"""How hard points are pulled towards 0: little where the rules are laws, much for tendencies."""

from dataclasses import replace
from typing import NamedTuple

from ifthen.learners.scored.batches import Totals
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import Objective


class _Usual(NamedTuple):
    # Until the table shows its own.
    ridge: float
    most: float
    # Points that were selected for being large are less large than they look.
    scepticism: float
    # How fast that grows as the penalty falls.
    power: float


# A number is in standard deviations. With many classes, the rare ones need large points.
_NUMBER, _TWO_CLASSES, _MORE_CLASSES = (
    _Usual(4, 1e9, 1.5, 0.35),
    _Usual(1, 2, 1.5, 0.35),
    _Usual(0.5, 1, 1.1, 0),
)
# A rule for one outlying row may save at most this many nats.
_OUTLIER = 2.0


class Shrinkage(NamedTuple):
    penalty: float

    def applied(self, card: Card, totals: Totals, largest_error: float) -> Card:
        """The ridge is one over the points' own mean square, as in MacKay's evidence method."""
        usual = (_NUMBER, _TWO_CLASSES, _MORE_CLASSES)[min(card.points.shape[1], 3) - 1]
        points, n_settled = card.points[1:][card.scores[1:]], Objective(totals, card).n_settled()
        mean_square = (points @ points + 1 / usual.ridge) / (n_settled + 1)
        ridge = min(
            usual.scepticism / min(self.penalty, 1) ** usual.power / mean_square, usual.most
        )
        surprise = card.precision * largest_error**2 / 2
        ridge = max(ridge, card.precision * (surprise / _OUTLIER - 1))
        return replace(card, ridge=float(f"{ridge:.4g}"))
