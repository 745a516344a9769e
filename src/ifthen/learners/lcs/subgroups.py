"""Groups of rows that different columns explain, found by factorising the attribute tracking."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifthen.rules.table import Floats, Indices

_MOST_COLUMNS = 100
_MOST_GROUPS = 8
# The share of the tracking that one more group must account for.
_LEAST_GAIN = 0.1


@dataclass(frozen=True, eq=False)
class Subgroup:
    # The strongest first.
    columns: tuple[str, ...]
    # Positions among the rows that were learned from.
    rows: Indices

    def __repr__(self) -> str:
        return f"Subgroup({len(self.rows):,} rows, explained by {', '.join(self.columns)})"


def subgroups_in(tracking: pd.DataFrame, n_groups: int | None) -> list[Subgroup]:
    """Factors, unlike clusters, keep two patterns apart even where many rows fit both."""
    sums = tracking.sum()
    names = sums[sums > 0].nlargest(_MOST_COLUMNS).index
    if names.empty:
        return []
    loadings, patterns = _factors(tracking[names].to_numpy(), n_groups)
    strengths = loadings * patterns.sum(axis=1)
    groups = np.where(strengths.any(axis=1), strengths.argmax(axis=1), -1)
    found = [
        Subgroup(_leading(pd.Series(pattern, names)), np.flatnonzero(groups == group))
        for group, pattern in enumerate(patterns)
    ]
    return sorted((group for group in found if len(group.rows)), key=lambda g: -len(g.rows))


def _leading(pattern: "pd.Series[float]") -> tuple[str, ...]:
    return tuple(pattern[pattern >= pattern.max() / 2].sort_values(ascending=False).index)


def _factors(tracked: Floats, n_groups: int | None) -> tuple[Floats, Floats]:
    if n_groups:
        return _factorise(tracked, min(n_groups, *tracked.shape))[1:]
    best = _factorise(tracked, 1)
    for size in range(2, min(_MOST_GROUPS, *tracked.shape) + 1):
        more = _factorise(tracked, size)
        if best[0] - more[0] < _LEAST_GAIN:
            break
        best = more
    return best[1:]


def _factorise(tracked: Floats, size: int) -> tuple[float, Floats, Floats]:
    """The share that is left unexplained, each row's loadings, and each factor's pattern."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    factors = NMF(size, init="nndsvda", random_state=0)
    with warnings.catch_warnings():
        # The leading columns settle long before the last digits do.
        warnings.simplefilter("ignore", ConvergenceWarning)
        loadings = factors.fit_transform(tracked)
    return factors.reconstruction_err_**2 / (tracked**2).sum(), loadings, factors.components_
