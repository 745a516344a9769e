"""From detectors and their points to rules, and the total that raises the alarm."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from ifthen.learners.immune.covering import Conditions
from ifthen.rules.conditions import Test
from ifthen.rules.matching import chunks
from ifthen.rules.model import Block, Rule
from ifthen.rules.table import Floats, Table

# Points are whole numbers of tenths.
STEPS = 10
# Single tests overlap each other and the longer detectors, so they keep this share of their points.
_SINGLE = 0.6


def alarm_block(
    detectors: Mapping[Conditions, float],
    borders: Iterable[Test],
    normal: Table,
    weights: Floats,
    alarm_rate: float,
) -> tuple[Block, float]:
    """The detectors by their points, then the borders; and the cut-off."""
    totals, total, steps, unmatched = np.zeros(normal.n_rows), float(weights.sum()), {}, []
    parts = list(chunks(normal))
    for conditions in sorted(detectors, key=lambda each: -detectors[each]):
        fits = np.concatenate([part.fits(Rule(conditions, ())) for part in parts])
        points = min(detectors[conditions], _surprise(weights[fits].sum(), total))
        is_single = sum(condition.size for condition in conditions) == 1
        steps[conditions] = max(round(points * (_SINGLE if is_single else 1) * STEPS), 1)
        totals += fits * steps[conditions]
        unmatched += [conditions] * (not fits.any())
    cutoff = _cutoff(totals, weights, alarm_rate)
    decisive = max(cutoff, round(_surprise(0, total) * STEPS))
    # What no normal row has should raise the alarm alone. But about one new row in as many as
    # there were will have it all the same, so few rows can vouch for only a few such detectors.
    steps |= dict.fromkeys(unmatched[: int(alarm_rate * total / 2)], decisive)
    ranked = sorted(steps.items(), key=lambda pair: -pair[1])
    ranked += [((border,), decisive) for border in borders]
    rules = tuple(Rule(conditions, (points / STEPS,)) for conditions, points in ranked)
    return Block("add", rules, Rule((), (0.0,))), cutoff / STEPS


def _surprise(n_matched: float, n_rows: float) -> float:
    """The most that a detector is worth: minus the log of its share of the normal rows."""
    return math.log((n_rows + 2) / (n_matched + 1))


def _cutoff(totals: Floats, weights: Floats, alarm_rate: float) -> int:
    """The least total above 0 that at most `alarm_rate` of the rows reach."""
    reaching = np.bincount(totals.astype(np.intp), weights)[::-1].cumsum()[::-1]
    return max(int(np.count_nonzero(reaching / reaching[0] > alarm_rate)), 1)
