"""From detectors and their points to rules, and the total that raises the alarm."""

from collections.abc import Iterable, Mapping

import numpy as np

from ifthen.learners.immune.covering import Conditions
from ifthen.rules.conditions import Test
from ifthen.rules.matching import chunks
from ifthen.rules.model import Block, Rule
from ifthen.rules.table import Floats, Table

# Points are whole numbers of tenths.
STEPS = 10


def alarm_block(
    detectors: Mapping[Conditions, float],
    borders: Iterable[Test],
    normal: Table,
    weights: Floats,
    alarm_rate: float,
) -> tuple[Block, float]:
    """The detectors by their points, then the borders; and the cut-off."""
    in_order = sorted(detectors, key=lambda conditions: -detectors[conditions])
    steps = {conditions: max(round(detectors[conditions] * STEPS), 1) for conditions in in_order}
    totals, unmatched = _totals(steps, normal)
    cutoff = _cutoff(totals, weights, alarm_rate)
    # What no normal row has should raise the alarm alone. But about one new row in as many as
    # there were will have it all the same, so few rows can vouch for only a few such detectors.
    for conditions in unmatched[: int(alarm_rate * weights.sum() / 2)]:
        steps[conditions] = max(steps[conditions], cutoff)
    ranked = sorted(steps.items(), key=lambda pair: -pair[1])
    ranked += [((border,), cutoff) for border in borders]
    rules = tuple(Rule(conditions, (points / STEPS,)) for conditions, points in ranked)
    return Block("add", rules, Rule((), (0.0,))), cutoff / STEPS


def _totals(steps: Mapping[Conditions, int], table: Table) -> tuple[Floats, list[Conditions]]:
    """Each row's total, and the detectors that match no row."""
    totals, unmatched = np.zeros(table.n_rows), list(steps)
    for chunk in chunks(table):
        for conditions, points in steps.items():
            fits = chunk.fits(Rule(conditions, ()))
            totals[chunk.rows] += fits * points
            if conditions in unmatched and fits.any():
                unmatched.remove(conditions)
    return totals, unmatched


def _cutoff(totals: Floats, weights: Floats, alarm_rate: float) -> int:
    """The least total above 0 that at most `alarm_rate` of the rows reach."""
    reaching = np.bincount(totals.astype(np.intp), weights)[::-1].cumsum()[::-1]
    return max(int(np.count_nonzero(reaching / reaching[0] > alarm_rate)), 1)
