"""How far held-out figures can be trusted, when answers come in clusters.

Answers for one row, or for one group, are not independent evidence, and make one cluster.
"""

import math

import numpy as np

from ifthen.rules.quality import Verdict
from ifthen.rules.table import Floats, Indices

_Z = 1.959964


def wilson_interval(share: float, n_rows: float) -> tuple[float, float]:
    pull = _Z**2 / n_rows
    reach = _Z * math.sqrt(share * (1 - share) / n_rows + pull / (4 * n_rows))
    low, high = ((share + pull / 2 + sign * reach) / (1 + pull) for sign in (-1, 1))
    # At all and at none, the end is exact; computing it leaves a rounding error.
    return max(low, 0.0) if share > 0 else 0.0, min(high, 1.0) if share < 1 else 1.0


def effective_rows(values: Floats, clusters: Indices, n_rows: int, row_variance: float) -> float:
    """How many independent rows, each of `row_variance`, would leave the mean as uncertain."""
    variance = _variance_of_mean(values, clusters)
    return min(row_variance / variance, n_rows) if variance else len(np.unique(clusters))


def verdict(gains: Floats, clusters: Indices, n_rows: int, allowance: float = 0.0) -> Verdict:
    """A paired test, since the rules and the baseline answer for the same rows."""
    variance = paired_variance(gains, clusters, n_rows)
    if n_rows < 2 or abs(gains.mean()) - allowance <= _Z * math.sqrt(variance):
        return "unclear"
    return "better" if gains.mean() > 0 else "worse"


def paired_variance(gains: Floats, clusters: Indices, n_rows: int) -> float:
    """Averaging over repeats must not make a test bolder than a single run would be."""
    return max(_variance_of_mean(gains, clusters), float(gains.var()) / n_rows)


def _variance_of_mean(values: Floats, clusters: Indices) -> float:
    return float((np.bincount(clusters, values - values.mean()) ** 2).sum()) / len(values) ** 2
