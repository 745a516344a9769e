"""The search, which sees single rows: it proposes new rules and revisions, and decides nothing."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ifthen.learners.scored import aiming, shaping, sums
from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.bodies import WIDTH, Body, body_of, size_of
from ifthen.learners.scored.bounds import Bounds
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.cells import Cells
from ifthen.learners.scored.fitting import terms_of
from ifthen.learners.scored.pairs import Pairs
from ifthen.learners.scored.prices import Prices
from ifthen.learners.scored.scanning import Aim, gain_of
from ifthen.rules.table import Floats
from ifthen.search.refining import widest_window

# From this many rows times outputs, slopes under `_SLIGHT` are sampled; below it, slighter ones.
_LARGE, _SLIGHT = 300_000, 0.1
_MOST_ROWS = 30_000
# Looking for pairs takes a matrix product, so it is done for the worst predicted classes only.
_MOST_PAIR_SEARCHES = 3
# With rebates and with the other rules adjusting, a rule that earns less of its price may yet pay.
_HOPELESS = 0.4
_MOST_WIDENINGS, _MARGIN = 5, 1.05


class Proposer:
    def __init__(self, bounds: Bounds, rows: Rows, longest: int) -> None:
        data = bounds.given.encoded.data
        self._bounds, self._data, self._rows, self._longest = bounds, data, rows, longest
        self._bench = shaping.bench_for(data, longest, widest_window(data))
        self._tests = np.empty((longest + 1, WIDTH), np.int32)
        self._slight = _SLIGHT * min(1, len(rows.truth) * rows.n_outputs / _LARGE)

    def new_rules(
        self, card: Card, prices: Prices, pace: float, room: int, n_new: int, with_pairs: bool
    ) -> list[Body]:
        """About four for each that is wanted, and at least two for each output.

        They are shaped as if prices were `pace` times as high.
        """
        rows, outputs = self._predicted(card), np.flatnonzero(card.scores[0]).tolist()
        found: list[Body] = []
        corners = (
            self._corners(rows, outputs) if with_pairs and min(room, self._longest) > 1 else {}
        )
        for output in outputs:
            aim = self._aim_at(rows, card, output, prices.times(pace), room)
            found += corners.get(output, [])
            found += [self._grown(aim, corner)[0] for corner in corners.get(output, [])[:4]]
            found += self._in_turn(aim, -(-2 * n_new // len(outputs)), pace)
        known = {(), *card.bodies}
        new = (body for body in dict.fromkeys(found) if body not in known)
        # A fixed rule whose points once had the wrong sign may have the right one by now.
        lapsed = [body for body in self._bounds.fixed if body not in known]
        return [*lapsed, *filter(self._bounds.allows, new)]

    def revised(self, card: Card, prices: Prices, room: int) -> Card | None:
        """Each rule in turn gets its best change of one test; None if none changes."""
        rows, bodies, points = self._predicted(card), list(card.bodies), card.points.copy()
        for rule, old in enumerate(card.bodies[1:], 1):
            if old in self._bounds.fixed:
                continue
            longest = min(self._longest, size_of(old) + max(room, 0))
            new, factor = self._revision(rows, card, rule, prices, longest)
            if new != old and self._bounds.allows(new):
                aiming.take_step(rows, self._rows.cover(old), sums.step_of(-points[rule]))
                bodies[rule], points[rule] = new, points[rule] * factor
                aiming.take_step(rows, self._rows.cover(new), sums.step_of(points[rule]))
                room -= size_of(new) - size_of(old)
        if tuple(bodies) == card.bodies:
            return None
        return replace(card, bodies=tuple(bodies), points=points).tidied()

    def largest_error(self, card: Card) -> float:
        rows = self._predicted(card)
        errors = rows.truth - rows.outputs[0, : len(rows.truth)]
        return float(np.abs(errors[rows.weights > 0]).max())

    @cached_property
    def _pairs(self) -> Pairs:
        return Pairs(self._data)

    def _corners(self, rows: Cells, outputs: list[int]) -> dict[int, list[Body]]:
        def pulls(output: int) -> Floats:
            truth = self._rows.answers(output)
            return np.asarray(rows.weights * (truth - rows.outputs[output, : len(truth)]))

        worst_first = sorted(outputs, key=lambda output: -np.abs(pulls(output)).sum().round(6))
        return {out: self._pairs.best(pulls(out)) for out in worst_first[:_MOST_PAIR_SEARCHES]}

    def _predicted(self, card: Card) -> Cells:
        rows = self._rows.fitting(card.bodies)
        sums.loss_of(rows, terms_of(card.scores), card.points[card.scores])
        return rows

    def _sampling(self, card: Card) -> aiming.Sampling:
        return aiming.Sampling(self._rows.every_row, card.precision, self._slight, _MOST_ROWS)

    def _aim_at(self, rows: Cells, card: Card, output: int, prices: Prices, room: int) -> Aim:
        step = sums.step_of(1.0 * (np.arange(len(rows.outputs)) == output))
        curvature = aiming.aim_anew(self._bench, rows, step, self._sampling(card))
        leeway, longest = 1 / max(curvature, 1e-9), min(self._longest, room)
        ridge, bounds = float(card.ridge[output]), self._bounded(1.0)
        return Aim(1.0, ridge, leeway, prices.conditions, longest, card.tail, *bounds)

    def _bounded(self, sign: float) -> tuple[Floats, bool, float]:
        """The rest of an aim whose unit is points of this sign."""
        return sign * self._bounds.trends, self._bounds.steer.not_equal, 0.0

    def _in_turn(self, aim: Aim, n_rounds: int, pace: float) -> list[Body]:
        """A rule that adds points and one that takes them; then again, as if the better were in."""
        found = []
        for n_left in reversed(range(n_rounds)):
            rivals = [self._grown(aim._replace(sign=sign), ()) for sign in (1.0, -1.0)]
            found += [body for body, _, _ in rivals]
            body, value, slope = max(rivals, key=lambda rival: rival[1])
            share = slope.imag * aim.leeway
            points = slope.real / (slope.imag * (1 - share) + aim.ridge)
            gain = gain_of(slope, aim._replace(sign=np.sign(points)))
            if not n_left or gain < _HOPELESS * (gain - value) / pace:
                break
            aiming.discount(
                self._bench, self._rows.cover(body), points * (1 - share), -points * share
            )
        return found

    def _loaded(self, body: Body) -> int:
        if body:
            self._tests[: len(body)] = body
        return len(body)

    def _grown(self, aim: Aim, start: Body) -> tuple[Body, float, complex]:
        """A rule, its gain beyond its price, and its rows' slope."""
        for _ in range(_MOST_WIDENINGS):
            n_tests, value, slope = shaping.shape(
                self._bench, aim, self._tests, self._loaded(start), False
            )
            body = body_of(self._tests[:n_tests])
            if (shortfall := self._bounds.shortfall(body)) <= 1:
                break
            # The search counts no rows, so it is asked for more curvature, in proportion.
            aim = aim._replace(floor=_MARGIN * max(aim.floor, slope.imag * shortfall))
        return body, value, slope

    def _revision(
        self, rows: Cells, card: Card, rule: int, prices: Prices, longest: int
    ) -> tuple[Body, float]:
        """The rule's new tests, and the factor by which its points should change."""
        points, n_tests = card.points[rule], self._loaded(card.bodies[rule])
        steps = sums.step_of(points), sums.step_of(-points)
        aiming.aim_again(self._bench, rows, self._tests[:n_tests], *steps, self._sampling(card))
        ridge, tail = (
            float(card.ridge @ points**2) + 1e-9,
            card.tail * float(points @ points) ** 0.5,
        )
        bounds = self._bounded(float(np.sign(points[-1])))
        aim = Aim(1.0, ridge, 0.0, prices.conditions, longest, tail, *bounds)
        n_tests, _, slope = shaping.shape(self._bench, aim, self._tests, n_tests, True)
        factor = float(np.clip(slope.real / (slope.imag + aim.ridge), 0.25, 2))
        return body_of(self._tests[:n_tests]), factor
