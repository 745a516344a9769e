"""The best points for given rules."""

import math
from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from ifthen.learners.scored.batches import Totals
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.sums import OUTPUT, RULE
from ifthen.rules.table import Floats, Mask
from ifthen.search.bitsets import Ints

# The base is all but free, so that probabilities average out at the true rates.
_BASE_RIDGE = 1e-4
# Errors count as small once their variance is this share of the target's.
_LEAST_VARIANCE = 1e-3
# Keeps the Hessian invertible in floating point when rules repeat each other.
_JITTER = 1e-9
_LONGEST_STEP = 4.0
_MOST_STEPS = 12


def terms_of(scores: Mask) -> Ints:
    return np.ascontiguousarray(np.argwhere(scores), np.int32)


class Objective:
    """The loss with its ridge term, as a function of the points of a card's terms."""

    def __init__(self, totals: Totals, card: Card) -> None:
        self._totals, self._card, self.terms = totals, card, terms_of(card.scores)
        self._ridges = np.where(
            self.terms[:, RULE] > 0, card.ridge[self.terms[:, OUTPUT]], _BASE_RIDGE
        )
        self._points, self._data_loss = card.points[card.scores], math.inf

    def begin(self) -> float:
        """The loss at the card's points. Pulls and curvatures are taken where it last was."""
        return self._move_to(self._card.points[self._card.scores])

    def pull(self) -> Floats:
        pulls = self._card.precision * self._totals.slopes(self.terms)
        return np.asarray(pulls - self._ridges * self._points)

    def hessian(self, terms: Mask | slice = slice(None)) -> Floats:
        hessian = self._card.precision * self._totals.curvatures(self.terms[terms])
        diagonal = self._card.precision * self._totals.slopes(self.terms[terms], True)
        np.fill_diagonal(hessian, diagonal * (1 + _JITTER) + self._ridges[terms])
        return hessian

    def fitted(self, inverse: Floats | None = None, tolerance: float = 0.01) -> Card:
        """BFGS, starting from the card's points and from the Hessian's inverse or a guess at it."""
        value, pull = self.begin(), self.pull()
        inverse = inverse_of(self.hessian()) if inverse is None else inverse
        for _ in range(_MOST_STEPS):
            start, step = self._points, inverse @ pull
            if step @ pull < 2 * tolerance * len(step) ** 0.5:
                break
            step *= min(1, _LONGEST_STEP / np.abs(step).max())
            while (reached := self._move_to(start + step)) > value + 1e-9 * (1 + abs(value)):
                step /= 3
            value, before, pull = reached, pull, self.pull()
            inverse = _updated(inverse, step, before - pull)
        return self._reached()

    def with_best_base(self) -> Card:
        """The rules keep their points."""
        self.begin()
        is_base, inverse = self.terms[:, RULE] == 0, np.zeros((len(self.terms),) * 2)
        inverse[np.ix_(is_base, is_base)] = inverse_of(self.hessian(is_base))
        return self.fitted(inverse, 1e-6)

    def curvatures(self) -> Floats:
        """Of the rows alone, for each rule and output, with the base free to move."""
        self.begin()
        own = np.zeros(self._card.scores.shape)
        own[self._card.scores] = self._card.precision * self._totals.slopes(self.terms, True)
        return np.asarray(own * (1 - own / own[0].clip(min=1e-12))).clip(min=0)

    def _move_to(self, points: Floats) -> float:
        self._points, self._data_loss = points, self._totals.loss(self.terms, points)
        return self._card.precision * self._data_loss + self._shrinkage()

    def _shrinkage(self) -> float:
        return float(self._ridges @ self._points**2) / 2

    def _reached(self) -> Card:
        points = np.zeros(self._card.scores.shape)
        points[self._card.scores] = self._points
        loss, precision = self._data_loss, 1.0
        if points[0].size == 1:
            # The likelihood of normal errors, whose variance is fitted too.
            variance = 2 * loss / self._totals.weight + _LEAST_VARIANCE
            loss, precision = self._totals.weight * math.log(variance) / 2, 1 / variance
        return replace(
            self._card, points=points, loss=loss + self._shrinkage(), precision=precision
        )


def inverse_of(hessian: Floats) -> Floats:
    lower: Floats = lapack.dpotri(lapack.dpotrf(hessian, lower=True)[0], lower=True)[0]
    whole = lower + lower.T
    np.fill_diagonal(whole, lower.diagonal())
    return whole


def _updated(inverse: Floats, step: Floats, change: Floats) -> Floats:
    along, moved = step @ change, inverse @ change
    if along <= 1e-12:
        return inverse
    other = ((1 + change @ moved / along) * step / 2 - moved) / along
    return np.asarray(inverse + np.array([step, other]).T @ np.array([other, step]))
