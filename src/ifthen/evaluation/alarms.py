"""How often a detector raises the alarm, and how well it finds the known outliers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifthen.data.outliers import Outliers, class_named, no_outliers, outliers_in
from ifthen.data.overrides import Overrides
from ifthen.data.sources import Source
from ifthen.data.target import target_from
from ifthen.data.typist import Typist
from ifthen.messages import IfthenError, option
from ifthen.rules import scoring
from ifthen.rules.model import Label, Model
from ifthen.rules.quality import AlarmQuality, OutlierQuality
from ifthen.rules.table import Floats, Indices, Mask, Table
from ifthen.rules.uncertainty import effective_rows, wilson_interval


class Alarms(NamedTuple):
    """With repeated folds, a row occurs several times."""

    rows: Indices
    raised: Mask
    totals: Floats


def known_outliers(
    source: Source,
    overrides: Overrides,
    targets: Sequence[str],
    named: Label | None,
    remembered: Label | None = None,
) -> Outliers:
    """Those of the class that is named, else of the one that marked them in training."""
    if not targets:
        if named is not None:
            raise IfthenError(f"{option('positive', named)} names a class, but there is no target.")
        return no_outliers(source.n_rows)
    target = target_from(*Typist(source, overrides).infer(source.names.index(targets[0])))
    return outliers_in(target, remembered if named is None else class_named(target, named))


def alarms_of(model: Model, table: Table, rows: Indices) -> Alarms:
    scores = scoring.score(model, table)
    return Alarms(
        rows, scores.per_row(scoring.decide(model, scores)), scoring.totals(model, scores)
    )


def alarm_quality_of(
    parts: Sequence[Alarms], outliers: Outliers, method: str, groups: Indices | None = None
) -> AlarmQuality:
    rows, raised, _ = map(np.concatenate, zip(*parts, strict=True))
    is_outlier = outliers.values[rows] == 1
    found = _outlier_quality(parts, outliers.values == 1) if is_outlier.any() else None
    rows, alarms = rows[~is_outlier], raised[~is_outlier].astype(np.float64)
    n_rows = len(np.unique(rows))
    if not n_rows:
        return AlarmQuality(method, 0, None, None, found)
    rate, n_effective = float(alarms.mean()), float(n_rows)
    if groups is not None:
        n_effective = effective_rows(alarms, groups[rows], n_rows, float(alarms.var()))
    return AlarmQuality(method, n_rows, rate, wilson_interval(rate, n_effective), found)


def _outlier_quality(parts: Sequence[Alarms], is_outlier: Mask) -> OutlierQuality:
    rows, raised, _ = map(np.concatenate, zip(*parts, strict=True))
    actual = is_outlier[rows]
    precision = float(actual[raised].mean()) if raised.any() else None
    # Totals of different models are on different scales, so rows are compared within a fold.
    wins, pairs = np.sum([_wins(part.totals, is_outlier[part.rows]) for part in parts], axis=0)
    area = float(wins / pairs) if pairs else None
    return OutlierQuality(
        len(np.unique(rows[actual])), float(raised[actual].mean()), precision, area
    )


def _wins(totals: Floats, is_outlier: Mask) -> tuple[float, int]:
    """Of the pairs of an outlier and a normal row, those in the right order; a tie is half."""
    normal, own = np.sort(totals[~is_outlier]), totals[is_outlier]
    below = normal.searchsorted(own) + normal.searchsorted(own, "right")
    return float(below.sum() / 2), len(normal) * len(own)
