"""The model while it is being learned."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ifthen.learners.scored.bodies import Body, size_of
from ifthen.rules.table import Floats, Indices, Mask


@dataclass(frozen=True)
class Card:
    # The first is the base, which has no tests.
    bodies: tuple[Body, ...]
    # A row for each rule and a column for each output; `scores` says which of them are in use.
    points: Floats
    scores: Mask
    # For each output, the weight of its squared points in the loss.
    ridge: Floats
    loss: float = np.inf
    # What a squared error weighs: one over the errors' variance. It is 1 for classes.
    precision: float = 1.0
    # For a number with outliers: how much a rule's pull adds to its curvature when it is judged.
    tail: float = 0.0

    @cached_property
    def in_use(self) -> Mask:
        return np.asarray(self.scores.any(axis=1))

    @cached_property
    def sizes(self) -> Indices:
        return np.array([size_of(body) for body in self.bodies])

    @property
    def size(self) -> int:
        return int(self.sizes[self.in_use].sum())

    @property
    def n_rules(self) -> int:
        """Like `size`, it leaves out the base and the fixed rules."""
        return int(np.count_nonzero(self.sizes[self.in_use]))

    def with_bodies(self, bodies: list[Body]) -> "Card":
        """More rules, as yet without points."""
        zeros = np.zeros((len(bodies), self.points.shape[1]))
        points, scores = np.vstack([self.points, zeros]), np.vstack([self.scores, zeros > 0])
        return replace(self, bodies=(*self.bodies, *bodies), points=points, scores=scores)

    def tidied(self) -> "Card":
        """Without the rules that score nothing, and with equal ones added together."""
        places: dict[Body, int] = {}
        used = np.flatnonzero(self.in_use)
        into = [places.setdefault(self.bodies[rule], len(places)) for rule in used]
        points = np.zeros((len(places), self.points.shape[1]))
        scores = np.zeros(points.shape, np.bool_)
        np.add.at(points, into, (self.points * self.scores)[used])
        np.logical_or.at(scores, into, self.scores[used])
        return replace(self, bodies=tuple(places), points=points, scores=scores)
