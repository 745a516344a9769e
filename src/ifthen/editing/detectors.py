"""New points for detectors, and a new total for the alarm, from rows that are normal."""

import math

import numpy as np
from msgspec.structs import replace

from ifthen.editing.rates import Rows
from ifthen.messages import IfthenError, remark
from ifthen.rules import scoring
from ifthen.rules.model import Model, Rule
from ifthen.rules.statistics import have_same_rows, measured

_USUAL_RATE = 0.01
# Points are whole numbers of tenths.
_STEPS = 10


def refitted_detectors(model: Model, rows: Rows) -> Model:
    """A detector is worth minus the log of its share of the normal rows."""
    normal = rows.take(np.flatnonzero((rows.truth[:, 0] == 0) & (rows.weights > 0)))
    if not normal.table.n_rows:
        raise IfthenError("Detectors are refitted on normal rows, and there are none.")
    if model.record.learner and have_same_rows(model, measured(model, *rows)):
        # Detectors were bred to miss these rows, which would give too low a cut-off.
        remark("The detectors were fitted on these very rows, so their points and cut-off stay.")
        return model
    model, total, old = measured(model, *normal), float(normal.weights.sum()), model.cutoffs[0] or 0

    def points(rule: Rule, cutoff: float) -> Rule:
        matched = rule.statistics.covered if rule.statistics else 0
        surprise = round(math.log((total + 2) / (matched + 1)) * _STEPS) / _STEPS
        # One that raised the alarm alone, and that still no normal row has, goes on doing so.
        is_decisive = not matched and (rule.outcome[0] or 0) >= old
        own = max(surprise, cutoff * is_decisive) if rule.conditions else 0.0
        return replace(rule, outcome=(own,))

    def with_points(cutoff: float) -> Model:
        blocks = (b.with_rules(points(r, cutoff) for r in b.with_default) for b in model.blocks)
        return replace(model, blocks=tuple(blocks), cutoffs=(cutoff,))

    return with_points(_cutoff(with_points(0), normal))


def _cutoff(model: Model, normal: Rows) -> float:
    """The least total above 0 that no more of the normal rows reach than the alarm rate allows."""
    totals = scoring.totals(model, scoring.score(model, normal.table))
    steps = (totals * _STEPS).round().astype(np.intp)
    reaching = np.bincount(steps, normal.weights)[::-1].cumsum()[::-1]
    rate = model.record.settings.get("alarm_rate", _USUAL_RATE)
    return max(int(np.count_nonzero(reaching / reaching[0] > rate)), 1) / _STEPS
