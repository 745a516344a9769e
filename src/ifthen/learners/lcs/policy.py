"""From XCS's population to a few of its rules that act as all of them do."""

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.lcs.grid import Grid
from ifthen.learners.lcs.pool import covers_of
from ifthen.learners.lcs.population import Population, living
from ifthen.rules.model import Block, Rule
from ifthen.rules.table import Floats, Indices, Mask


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
    tests = [
        population.tests[slot, :n].copy() for slot, n in zip(slots, records["length"], strict=True)
    ]
    payoffs, says = (
        _rounded(records["payoff"]),
        _rounded(records["fitness"] * records["numerosity"]).clip(min=1e-6),
    )
    # Below every payoff, so that an action which no rule offers is never preferred.
    floor = float(np.floor(payoffs.min(initial=0)) - 1)
    covers = covers_of(tests, visited).view(np.uint8)
    fits = np.unpackbits(covers, axis=1, count=len(visited), bitorder="little").view(np.bool_)
    kept = _enough(
        fits, records["action"], payoffs, says, np.full((n_actions, 1), floor), tolerance
    )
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


def _enough(
    fits: Mask, actions: Indices, payoffs: Floats, says: Floats, floors: Floats, tolerance: float
) -> Indices:
    """Keep one more rule for as long as those kept choose a worse action than all would."""

    def values(rules: Mask) -> Floats:
        votes = (actions[rules] == np.arange(len(floors))[:, None]) * says[rules]
        backing, totals = votes @ fits[rules], (votes * payoffs[rules]) @ fits[rules]
        return np.where(backing > 0, totals / np.maximum(backing, 1e-300), floors)

    true_values = values(np.ones(len(says), np.bool_))
    is_good = true_values >= true_values.max(axis=0) - tolerance
    kept, rows = np.zeros(len(says), np.bool_), np.arange(fits.shape[1])
    # At first every row is wanting, so that none relies on a tie between defaults.
    while (spare := fits[:, rows] & ~kept[:, None]).any():
        merits = (spare & is_good[:, rows][actions]).sum(axis=1) + 1e-3 * spare.sum(axis=1)
        kept[np.argmax(merits * says)] = True
        chosen = np.take_along_axis(is_good, values(kept).argmax(axis=0)[None], axis=0)[0]
        rows = np.flatnonzero(~chosen | ~fits[kept].any(axis=0))
    return np.flatnonzero(kept)


def _rounded(numbers: Floats) -> Floats:
    """To four digits of the largest."""
    return np.round(numbers, 3 - int(np.floor(np.log10(np.abs(numbers).max(initial=0) or 1)))) + 0.0
