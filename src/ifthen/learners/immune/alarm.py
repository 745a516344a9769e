"""From detectors and their points to rules, and the total that raises the alarm."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from ifthen.learners.immune.covering import Conditions
from ifthen.rules.conditions import Test
from ifthen.rules.matching import chunks
from ifthen.rules.model import Block, Rule
from ifthen.rules.table import Floats, Mask, Table

# Points are whole numbers of tenths.
STEPS = 10
# Single tests overlap each other and the longer detectors, so they keep this share of their points.
_SINGLE = 0.6
# With many rows, new ones score hardly higher than the training rows do.
_FEWEST_ROWS, _MANY_ROWS = 20, 2000
_FOLDS = 3

Steps = dict[Conditions, int]


def steps_of(detectors: Mapping[Conditions, float], normal: Table, weights: Floats) -> Steps:
    """Each detector's points in tenths, the strongest first."""
    steps, total = {}, float(weights.sum())
    for conditions, fits in _fits(sorted(detectors, key=lambda each: -detectors[each]), normal):
        points = min(detectors[conditions], _surprise(weights[fits].sum(), total))
        is_single = sum(condition.size for condition in conditions) == 1
        steps[conditions] = max(round(points * (_SINGLE if is_single else 1) * STEPS), 1)
    return steps


def held_out_cutoff(
    breed: Callable[[Table, Floats], Steps],
    normal: Table,
    weights: Floats,
    alarm_rate: float,
    random: np.random.Generator,
) -> int:
    """Detectors avoid the very rows that they are bred on, so new rows score higher than those."""
    if not _FEWEST_ROWS <= normal.n_rows < _MANY_ROWS:
        return 1
    totals, folds = np.zeros(normal.n_rows), random.permutation(normal.n_rows) % _FOLDS
    for fold in range(_FOLDS):
        own, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        totals[own] = _totals(breed(normal.take(others), weights[others]), normal.take(own))
    return _cutoff(totals, weights, alarm_rate)


def alarm_block(
    steps: Steps,
    borders: Iterable[Test],
    normal: Table,
    weights: Floats,
    alarm_rate: float,
    least_cutoff: int,
) -> tuple[Block, float]:
    """The detectors by their points, then the borders; and the cut-off."""
    total = float(weights.sum())
    unmatched = [conditions for conditions, fits in _fits(steps, normal) if not fits.any()]
    cutoff = max(_cutoff(_totals(steps, normal), weights, alarm_rate), least_cutoff)
    decisive = max(cutoff, round(_surprise(0, total) * STEPS))
    # What no normal row has should raise the alarm alone. But about one new row in as many as
    # there were will have it all the same, so few rows can vouch for only a few such detectors.
    steps = steps | dict.fromkeys(unmatched[: int(alarm_rate * total / 2)], decisive)
    ranked = sorted(steps.items(), key=lambda pair: -pair[1])
    ranked += [((border,), decisive) for border in borders]
    rules = tuple(Rule(conditions, (points / STEPS,)) for conditions, points in ranked)
    return Block("add", rules, Rule((), (0.0,))), cutoff / STEPS


def _fits(detectors: Iterable[Conditions], table: Table) -> Iterator[tuple[Conditions, Mask]]:
    parts = list(chunks(table))
    for conditions in detectors:
        yield conditions, np.concatenate([part.fits(Rule(conditions, ())) for part in parts])


def _totals(steps: Steps, table: Table) -> Floats:
    totals = np.zeros(table.n_rows)
    for conditions, fits in _fits(steps, table):
        totals += fits * steps[conditions]
    return totals


def _surprise(n_matched: float, n_rows: float) -> float:
    """The most that a detector is worth: minus the log of its share of the normal rows."""
    return math.log((n_rows + 2) / (n_matched + 1))


def _cutoff(totals: Floats, weights: Floats, alarm_rate: float) -> int:
    """The least total above 0 that at most `alarm_rate` of the rows reach."""
    reaching = np.bincount(totals.astype(np.intp), weights)[::-1].cumsum()[::-1]
    return max(int(np.count_nonzero(reaching / reaching[0] > alarm_rate)), 1)
