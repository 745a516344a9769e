"""From XCS's population to a few of its rules that act as all of them do."""

import math

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.lcs.grid import Grid
from ifthen.learners.lcs.pool import covers_of
from ifthen.learners.lcs.population import Population, living, tests_at
from ifthen.rules.model import Block, Rule
from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search.bitsets import unpack


def policy_block(
    population: Population,
    grid: Grid,
    visited: NDArray[np.uint16],
    n_actions: int,
    tolerance: float,
) -> Block:
    slots = living(population)
    slots = slots[population.rules["matched"][slots] > 0]
    records = population.rules[slots]
    tests = tests_at(population, slots)
    payoffs = np.round(records["payoff"], -math.floor(math.log10(tolerance))) + 0.0
    says = np.round(records["fitness"] * records["numerosity"], 3).clip(min=1e-6)
    # Below every payoff, so that an action which no rule offers is never preferred.
    floor = float(np.floor(payoffs.min(initial=0)) - 1)
    fits = unpack(covers_of(tests, visited), len(visited))
    kept = _enough(fits, records["action"], payoffs, says, n_actions, tolerance)
    rules = (
        Rule(
            grid.conditions(tests[rule].tolist()),
            tuple(
                float(payoffs[rule]) if a == records["action"][rule] else None
                for a in range(n_actions)
            ),
            float(says[rule]),
        )
        for rule in kept[np.argsort(-payoffs[kept], kind="stable")]
    )
    return Block("vote", tuple(rules), Rule((), (floor,) * n_actions))


class _Vote:
    """The prediction array of some of the rules, on each visited row."""

    def __init__(
        self, fits: Mask, actions: Indices, payoffs: Floats, says: Floats, n_actions: int
    ) -> None:
        self.kept = np.zeros(len(says), np.bool_)
        self._fits, self._actions = fits, actions
        # For each rule: one vote, its say, and its payoff by its say.
        self._amounts = np.column_stack([np.ones(len(says)), says, says * payoffs])
        self._sums = np.zeros((3, n_actions, fits.shape[1]))

    def toggle(self, rule: int) -> None:
        self.kept[rule] ^= True
        amounts = self._amounts[rule] * (1 if self.kept[rule] else -1)
        self._sums[:, self._actions[rule]] += amounts[:, None] * self._fits[rule]

    def values(self) -> Floats:
        votes, backing, totals = self._sums
        return np.where(votes > 0, totals / np.where(votes > 0, backing, 1), -np.inf)

    def wanting(self, is_good: Mask) -> Indices:
        """The rows on which no rule speaks, or an action is chosen that is not good."""
        values = self.values()
        # Any action within rounding of the best might be the one that is chosen.
        contends = values >= values.max(axis=0) - 1e-9 * np.abs(self._amounts[:, 2]).max(initial=0)
        return np.flatnonzero((contends & ~is_good).any(axis=0) | np.isinf(values).all(axis=0))


def _enough(
    fits: Mask, actions: Indices, payoffs: Floats, says: Floats, n_actions: int, tolerance: float
) -> Indices:
    """Add rules until they act as well as all of them do, and then drop those not needed."""
    whole, vote = (_Vote(fits, actions, payoffs, says, n_actions) for _ in range(2))
    for rule in range(len(says)):
        whole.toggle(rule)
    is_good = whole.values() >= whole.values().max(axis=0) - tolerance
    while (spare := fits[:, (rows := vote.wanting(is_good))] & ~vote.kept[:, None]).any():
        merits = (spare & is_good[:, rows][actions]).sum(axis=1) + 1e-3 * spare.sum(axis=1)
        vote.toggle(int(np.argmax(merits * says)))
    for rule in sorted(np.flatnonzero(vote.kept).tolist(), key=says.__getitem__):
        vote.toggle(rule)
        if len(vote.wanting(is_good)) > len(rows):
            vote.toggle(rule)
    return np.flatnonzero(vote.kept)
