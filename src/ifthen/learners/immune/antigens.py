"""Made-up abnormal rows, which measure how much empty space a detector covers."""

from typing import NamedTuple

import numpy as np

from ifthen.rules.table import Coded, Floats, Indices, Mask, Table, Values, gaps

# The share of antigens whose numbers are exaggerated, and the least and greatest factor.
_EXAGGERATED = 0.3
_FACTORS = (2, 3)
# The share of redrawn numbers that are drawn by rank.
_BY_RANK = 0.25
# Sums and differences of values up to this size stay finite.
_LARGEST = 1e300


class _Lineage(NamedTuple):
    """For each antigen: the normal row that it comes from, and its factor, or 0 for none."""

    parents: Indices
    factors: Floats


def antigens_for(normal: Table, weights: Floats, n_rows: int, random: np.random.Generator) -> Table:
    """Normal rows with anything from one cell to all redrawn, or with their numbers exaggerated.

    Redrawing breaks the ties between columns. Exaggerating keeps them, and leads to the extremes.
    """
    parents = random.choice(normal.n_rows, n_rows, p=weights / weights.sum())
    factors = random.uniform(*_FACTORS, n_rows) * (random.random(n_rows) < _EXAGGERATED)
    rates, certain = random.power(2, n_rows), random.integers(len(normal.values), size=n_rows)
    values = {}
    for position, (name, own) in enumerate(normal.values.items()):
        redrawn = (random.random(n_rows) < rates) | (certain == position)
        values[name] = _column(own, _Lineage(parents, factors), redrawn, random)
    return Table(normal.schema, values, n_rows)


def extent(values: Floats) -> tuple[float, float]:
    """The least and the greatest of the finite values."""
    finite = values[np.isfinite(values)].clip(-_LARGEST, _LARGEST)
    return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)


def _column(own: Values, lineage: _Lineage, redrawn: Mask, random: np.random.Generator) -> Values:
    # A cell that is redrawn is a gap as often as normal cells are, and else anything.
    cells = own[np.where(redrawn, random.permutation(lineage.parents), lineage.parents)]
    rows = np.flatnonzero(redrawn & ~gaps(cells))
    if not len(rows):
        return cells
    if isinstance(own, Coded):
        assert isinstance(cells, Coded)
        cells.codes[rows] = random.choice(own.counts().nonzero()[0], len(rows))
        return cells
    return _numbers(own, np.asarray(cells), rows, lineage, random)


def _numbers(
    own: Floats, cells: Floats, redrawn: Indices, lineage: _Lineage, random: np.random.Generator
) -> Floats:
    low, high = extent(own)
    if not ((own > low) & (own < high)).any():
        # Nothing lies between the two values of a flag.
        cells[redrawn] = random.choice([low, high], len(redrawn))
        return cells
    is_whole = np.array_equal(own, own.round(), equal_nan=True)
    own = own.clip(low, high)
    in_order = np.sort(own[~np.isnan(own)])
    # Most fall anywhere in the range. In a skewed column that is nearly always the long tail, so
    # the others are drawn by rank, and favour both ends alike.
    anywhere = random.uniform(low - is_whole / 2, high + is_whole / 2, len(redrawn))
    ranks = (random.beta(0.5, 0.5, len(redrawn)) * len(in_order)).astype(np.intp)
    by_rank = in_order.take(ranks, mode="clip")
    cells[redrawn] = np.where(random.random(len(redrawn)) < _BY_RANK, by_rank, anywhere)
    middle = in_order[len(in_order) // 2]
    exaggerated = middle + (own[lineage.parents] - middle) * lineage.factors
    cells = np.where(lineage.factors > 0, exaggerated, cells).clip(low, high)
    return cells.round() if is_whole else cells
