"""Which terms to add or drop, judged with every other term free to adjust.

The judge is the loss's quadratic approximation, kept as a swept matrix: a term goes in or out by
one pivot, and what any group is worth can be read from its own block.
"""

import math
from dataclasses import replace

import numpy as np

from ifthen.learners.scored.batches import Totals
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import Objective, inverse_of
from ifthen.learners.scored.sums import OUTPUT, RULE
from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search.bitsets import Ints
from ifthen.search.compiling import helper, kernel


class Tableau:
    def __init__(self, totals: Totals, card: Card, offered: Mask) -> None:
        """`offered` has the card's terms, which start in, and the candidates."""
        objective = Objective(totals, replace(card, scores=offered))
        objective.begin()
        self._card, self.terms, self.is_in = card, objective.terms, card.scores[offered]
        self._points, self._hessian = card.points[offered], objective.hessian()
        self._matrix = _swept(
            self._hessian, objective.pull() + self._hessian @ self._points, self.is_in
        )
        self._starts = self.terms[:, RULE].searchsorted(np.arange(len(card.bodies) + 1))
        self._block = np.empty((card.points.shape[1], card.points.shape[1] + 1))

    def alone(self, rule: int) -> float:
        """The loss that a rule saves while the others keep their points."""
        own = slice(*self._starts[rule : rule + 2])
        return float(self._points[own] @ self._hessian[own, own] @ self._points[own]) / 2

    def worths(self, inside: bool, least: float) -> tuple[Floats, Mask]:
        """For each rule, the loss that its terms in or out save, each beyond `least`; and which."""
        worths, chosen = np.empty(len(self._starts) - 1), np.zeros(len(self.is_in), np.bool_)
        offered, spare = self.is_in == inside, np.empty(len(self._block), np.int32)
        _best_terms(self._matrix, self._starts, offered, least, self._block, spare, worths, chosen)
        return worths.round(6), chosen

    def pulls(self) -> Floats:
        """For each rule, how fast the loss falls as its terms that are out gain points."""
        pulls = self._matrix[:, -1] * ~self.is_in
        return np.bincount(self.terms[:, RULE], pulls, len(self._starts) - 1).astype(np.float64)

    def single_worths(self) -> Floats:
        return np.asarray(self._matrix[:, -1] ** 2 / (2 * abs(self._matrix.diagonal()))).round(6)

    def terms_among(self, rule: int, among: Mask) -> list[int]:
        return [term for term in range(*self._starts[rule : rule + 2]) if among[term]]

    def toggle(self, terms: list[int]) -> None:
        for term in terms:
            _sweep(self._matrix, term, -1.0 if self.is_in[term] else 1.0)
            self.is_in[term] ^= True

    def cards(self) -> tuple[Card, Card]:
        """The terms that are in, with their old points and with the predicted ones."""
        where = self.terms[self.is_in, RULE], self.terms[self.is_in, OUTPUT]
        scores, predicted = np.zeros_like(self._card.scores), np.zeros_like(self._card.points)
        scores[where], predicted[where] = True, self._matrix[self.is_in, -1]
        card = replace(self._card, points=self._card.points * scores, scores=scores)
        return card, replace(card, points=predicted)

    def inverse(self) -> Floats:
        return -self._matrix[self.is_in, :-1][:, self.is_in]


def _swept(hessian: Floats, pulls: Floats, is_in: Mask) -> Floats:
    """The last column gets the best points of the terms that are in, and the others' pulls."""
    inside, outside = np.flatnonzero(is_in), np.flatnonzero(~is_in)
    # With the terms that are in first, each block is a slice.
    order, n_in = np.concatenate([inside, outside]), len(inside)
    whole = np.column_stack([hessian.take(order, 0).take(order, 1), pulls[order]])
    inverse = inverse_of(whole[:n_in, :n_in])
    solved = inverse @ whole[:n_in, n_in:]
    whole[n_in:, n_in:] -= whole[n_in:, :n_in] @ solved
    whole[:n_in, :n_in], whole[:n_in, n_in:], whole[n_in:, :n_in] = (
        -inverse,
        solved,
        solved[:, :-1].T,
    )
    back = np.argsort(order)
    return whole.take(back, 0).take(np.append(back, len(back)), 1)


@kernel
def _sweep(matrix: Floats, term: int, sign: float) -> None:
    own, pivot = matrix[term], matrix[term, term]
    for at in range(len(matrix)):
        if at != term:
            row, factor = matrix[at], matrix[at, term] / pivot
            for other in range(len(row)):
                row[other] -= factor * own[other]
            row[term] = sign * factor
    for other in range(len(own)):
        own[other] *= sign / pivot
    own[term] = -1 / pivot


@kernel
def _best_terms(
    matrix: Floats,
    starts: Indices,
    offered: Mask,
    least: float,
    block: Floats,
    terms: Ints,
    worths: Floats,
    chosen: Mask,
) -> None:
    # The base is never weighed, and has a term for every output.
    worths[0] = 0.0
    for rule in range(1, len(worths)):
        n_terms = 0
        for term in range(starts[rule], starts[rule + 1]):
            if offered[term]:
                terms[n_terms], n_terms = term, n_terms + 1
        for row in range(n_terms):
            block[row, -1] = matrix[terms[row], -1]
            for column in range(n_terms):
                block[row, column] = matrix[terms[row], terms[column]]
        worths[rule] = _take_in_turn(block, terms[:n_terms], least, chosen)


@helper
def _take_in_turn(block: Floats, terms: Ints, least: float, chosen: Mask) -> float:
    """Choose the block's best term and eliminate it, while one is worth at least `least`."""
    total = 0.0
    for _ in range(len(terms)):
        best, most = -1, least - 1e-7
        for at in range(len(terms)):
            worth = block[at, -1] ** 2 / (2 * math.fabs(block[at, at]))
            if not chosen[terms[at]] and worth > most + 1e-8:
                best, most = at, worth
        if best < 0:
            break
        total, chosen[terms[best]] = total + most - least, True
        for at in range(len(terms)):
            factor = 0.0 if chosen[terms[at]] else block[at, best] / block[best, best]
            block[at, -1] -= factor * block[best, -1]
            for other in range(len(terms)):
                block[at, other] -= factor * block[best, other]
    return total
