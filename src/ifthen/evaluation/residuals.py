"""How far predicted numbers are from the true ones, beside always predicting the mean."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifthen.rules import scoring
from ifthen.rules.model import Model
from ifthen.rules.quality import NumberQuality
from ifthen.rules.table import Floats, Indices, Table
from ifthen.rules.uncertainty import effective_rows, verdict


class Residuals(NamedTuple):
    """Predicted less true, for some rows. With repeated folds, a row occurs several times."""

    rows: Indices
    of_rules: Floats
    of_baseline: Floats


def residuals_of(model: Model, table: Table, rows: Indices, truth: Floats) -> Residuals:
    predicted = scoring.predictions(model, scoring.score(model, table))
    # The held-out rows' own mean would be a peek, and would beat a model with no rules.
    seen = model.training
    mean = seen.sums[0] / seen.covered if seen else truth[rows].mean()
    return Residuals(rows, predicted - truth[rows], mean - truth[rows])


def number_quality_of(
    parts: Sequence[Residuals], truth: Floats, method: str, groups: Indices | None = None
) -> NumberQuality:
    """`truth` and `groups` are indexed by row."""
    rows, of_rules, of_baseline = map(np.concatenate, zip(*parts, strict=True))
    actual, n_rows = truth[rows], len(np.unique(rows))
    clusters = rows if groups is None else groups[rows]
    squares, baseline_squares = of_rules**2, of_baseline**2
    return NumberQuality(
        method,
        n_rows,
        rmse=math.sqrt(squares.mean()),
        interval=_rmse_interval(squares, clusters, n_rows),
        mae=float(np.abs(of_rules).mean()),
        r2=float(1 - squares.mean() / actual.var()) if np.ptp(actual) else None,
        baseline=math.sqrt(baseline_squares.mean()),
        baseline_mae=float(np.abs(of_baseline).mean()),
        against_baseline=verdict(baseline_squares - squares, clusters, n_rows),
    )


def _rmse_interval(squares: Floats, clusters: Indices, n_rows: int) -> tuple[float, float]:
    """Chi-squared, with Satterthwaite's degrees of freedom: fewer for outliers and for groups."""
    from scipy.special import chdtri

    mean = float(squares.mean())
    freedom = effective_rows(squares, clusters, n_rows, 2 * mean**2)
    low, high = (math.sqrt(mean * freedom / chdtri(freedom, tail)) for tail in (0.025, 0.975))
    return low, high
