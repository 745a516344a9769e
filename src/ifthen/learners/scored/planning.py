"""From the user's settings to a card: the prices and limits, and a trial where one is needed."""

from typing import NamedTuple

import numpy as np

from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.bodies import size_of
from ifthen.learners.scored.bounds import Bounds
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import terms_of
from ifthen.learners.scored.prices import Limits, first_prices, usual_prices
from ifthen.learners.scored.proposing import Proposer
from ifthen.learners.scored.selection import Effort, Selection
from ifthen.search.encoding import Encoded

_READABLE_CONDITIONS = 300
_LONGEST = 7
# On tables of more rows, prices rise in proportion: a rule should matter, and not just be real.
# Whoever names a limit is ready to read that much.
_LARGE, _LARGE_WITH_LIMIT = 20_000, 50_000
# Extra passes and trials are worth their time up to so many rows, and cells times classes.
_FEW_ROWS, _SMALL = 15_000, 600_000
_LENIENT, _N_FOLDS = 0.5, 3


class Plan(NamedTuple):
    bounds: Bounds
    penalty: float | None

    @property
    def encoded(self) -> Encoded:
        return self.bounds.given.encoded

    @property
    def max_conditions(self) -> int | None:
        """For the rules beside the fixed ones."""
        room = self.bounds.steer.condition_room
        return room and max(room - self.bounds.n_uncounted, 0)

    def card(self, rows: Rows) -> Card:
        """Room that is left under a limit goes to weaker rules, if they help on held-out rows."""
        n_cycles = 2 if self._is_small(rows) else 1
        card = self._selected(rows, self.penalty or 1, n_cycles)
        has_room = card.n_rules > 0 and card.size < 0.9 * (self.max_conditions or 0)
        if has_room and self.penalty is None and self._is_small(rows) and self._leniency_pays(rows):
            return self._selected(rows, _LENIENT, n_cycles)
        return card

    def _is_small(self, rows: Rows) -> bool:
        bins = self.encoded.data.bins
        return len(bins) <= _FEW_ROWS and bins.size * _n_scored(rows) <= _SMALL

    def _selected(self, rows: Rows, penalty: float, n_cycles: int) -> Card:
        is_limited = self.max_conditions is not None
        most = int(self.max_conditions or 0) if is_limited else _READABLE_CONDITIONS
        steer = self.bounds.steer
        limits = Limits(most, most if steer.rule_room is None else steer.rule_room)
        prices = usual_prices(self.encoded, rows).times(float(penalty))
        first = first_prices(self.encoded, rows).times(float(self.penalty or 1))
        bulk = float(rows.weights.sum()) / (_LARGE_WITH_LIMIT if is_limited else _LARGE)
        longest = steer.longest or max([_LONGEST, *map(size_of, self.bounds.open)])
        proposer = Proposer(self.bounds, rows, int(longest))
        may_relax = is_limited and self.penalty is None and not self._is_small(rows)
        effort = Effort(n_cycles, bulk, _LENIENT if may_relax else 1)
        return Selection(rows, self.bounds, proposer, penalty).best(first, prices, limits, effort)

    def _leniency_pays(self, rows: Rows) -> bool:
        # Rows lie by class, and identical ones together, which must not be parted.
        bins = self.encoded.data.bins
        folds = np.r_[0, (bins[1:] != bins[:-1]).any(axis=1).cumsum()] % _N_FOLDS
        saved = 0.0
        for fold in range(_N_FOLDS if folds.max() == _N_FOLDS - 1 else 0):
            training, held_out = rows.only(folds != fold), rows.only(folds == fold)
            usual, lenient = (self._selected(training, each, 1) for each in (1, _LENIENT))
            saved += _loss(usual, held_out) - _loss(lenient, held_out)
        return saved > 1e-6


def _n_scored(rows: Rows) -> int:
    return rows.n_outputs if rows.n_outputs > 2 or rows.has_labels else 1


def _loss(card: Card, rows: Rows) -> float:
    return rows.totals(card.bodies).loss(terms_of(card.scores), card.points[card.scores])
