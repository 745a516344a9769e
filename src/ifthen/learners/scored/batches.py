"""The training rows as the fit sees them: in batches, and only through sums."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ifthen.learners.scored import sums
from ifthen.learners.scored.bodies import Body, as_array, narrow_to
from ifthen.learners.scored.cells import Cells, merged
from ifthen.rules.table import Floats, Mask
from ifthen.search import bitsets
from ifthen.search.bitsets import Bits, Ints
from ifthen.search.encoding import NO_LABELS
from ifthen.search.histograms import Binned

BATCH_ROWS = 2**18


class Rows:
    """An encoded table in memory."""

    def __init__(
        self, data: Binned, truth: Floats, n_outputs: int, members: Mask = NO_LABELS
    ) -> None:
        """`truth` is each row's class, its number if there is one output, or its label set.

        `members` has a row for each of two or more labels, saying which sets have it.
        """
        self.truth, self.n_outputs, self.members = truth, n_outputs, members
        self.has_labels = bool(len(members))
        self.weights = data.weights if len(data.weights) else np.ones(len(truth))
        self.every_row = bitsets.pack(np.ones(len(truth), np.bool_))
        self._data = data
        self._covers: dict[Body, Bits] = {}

    def only(self, rows: Mask) -> "Rows":
        """The others stay, without weight."""
        data = self._data._replace(weights=self.weights * rows)
        return Rows(data, self.truth, self.n_outputs, self.members)

    def answers(self, output: int) -> Floats | Mask:
        """What an output should be for each row."""
        if self.has_labels:
            return np.asarray(self.members[output, self.truth.astype(np.intp)])
        return self.truth if self.n_outputs == 1 else self.truth == output

    @cached_property
    def shares(self) -> Floats:
        """Of the rows, for each class or label."""
        each = (np.average(self.answers(at), weights=self.weights) for at in range(self.n_outputs))
        return np.fromiter(each, np.float64)

    def cover(self, body: Body) -> Bits:
        if body not in self._covers:
            self._covers[body] = self.every_row.copy()
            narrow_to(self._data.ranks, as_array(body), self._covers[body])
        return self._covers[body]

    def forget_all_but(self, bodies: Sequence[Body]) -> None:
        self._covers = {body: self.cover(body) for body in bodies}

    def fitting(self, bodies: Sequence[Body], start: int = 0, stop: int | None = None) -> Cells:
        """A cell for each row."""
        rows, words = slice(start, stop), slice(start // 64, stop and stop // 64)
        covers, truth = np.array([self.cover(body)[words] for body in bodies]), self.truth[rows]
        outputs = np.empty((self.n_outputs, 64 * covers.shape[1]))
        return Cells(covers, truth, self.weights[rows], outputs, self.members)

    def totals(self, bodies: Sequence[Body]) -> "Totals":
        starts = range(0, len(self.truth), BATCH_ROWS)
        return Totals(self.fitting(bodies, start, start + BATCH_ROWS) for start in starts)


class Totals:
    """Sums over all batches, for any points on one list of rules."""

    def __init__(self, batches: Iterable[Cells]) -> None:
        self._parts: list[Cells] = []
        self.weight = 0.0
        # The loss that comes from numbers differing within a cell.
        self._within = 0.0
        for rows in batches:
            self._parts.append(cells := merged(rows))
            self.weight += float(cells.weights.sum())
            if len(rows.outputs) == 1:
                squares = [(each.weights * each.truth**2).sum() for each in (rows, cells)]
                self._within += float(squares[0] - squares[1]) / 2

    def loss(self, terms: Ints, points: Floats) -> float:
        """The other sums are taken at the points last given here."""
        return self._within + sum(sums.loss_of(cells, terms, points) for cells in self._parts)

    def slopes(self, terms: Ints, second: bool = False) -> Floats:
        """How fast the loss falls as each term rises; or, if `second`, each term's curvature."""
        total = np.zeros(len(terms))
        for cells in self._parts:
            sums.add_slopes(cells, terms, second, np.empty(64 + cells.outputs.shape[1]), total)
        return total

    def curvatures(self, terms: Ints) -> Floats:
        """The Hessian, less its diagonal."""
        order = np.argsort(terms[:, sums.OUTPUT], kind="stable")
        total, lists = np.zeros((len(terms), len(terms))), np.empty((64, len(terms)), np.int32)
        for cells in self._parts:
            ends = np.zeros((64, len(cells.outputs) + 1), np.int32)
            sums.add_curvatures(cells, terms[order], lists, ends, total)
        back = np.argsort(order)
        return (total + total.T).take(back, axis=0).take(back, axis=1)

    def change(self, rule: int, points: Floats) -> float:
        """How the loss changes when a rule gains points."""
        step = sums.step_of(points)
        return sum(sums.change_of(cells, rule, step) for cells in self._parts)
