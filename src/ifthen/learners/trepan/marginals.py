"""Drawing one column's values: frequencies for categories, kernel densities for numbers."""

from typing import Any

import numpy as np
from scipy import stats

from ifthen.learners.trepan.samples import keys_of
from ifthen.rules.table import Coded, Floats, Indices, Table, Values, gaps

# Numbers with no more values than this are grades or flags, and nothing lies between them.
_FEW_VALUES = 10
_NOVEL_SHARE = 0.05
_MOST_DECIMALS = 6
_SIGNIFICANCE = 0.10


class Marginal:
    """A column whose drawn values are copies of real ones."""

    def __init__(self, values: Values) -> None:
        self._values = values

    def near(self, donors: Indices, width: float, random: np.random.Generator) -> Values:
        """A value like each donor's."""
        return self._values[donors]

    def uniform(self, pool: Indices, n_rows: int, random: np.random.Generator) -> Values:
        """Any of the pool's values, with equal chances. Gaps keep their real share."""
        values = self._values[pool]
        keys, is_gap = keys_of(values), gaps(values)
        chosen = random.integers(len(pool), size=n_rows)
        examples = np.flatnonzero(~is_gap)[np.unique(keys[~is_gap], return_index=True)[1]]
        is_known = ~is_gap[chosen]
        chosen[is_known] = random.choice(examples, is_known.sum())
        return values[chosen]


class Ranked(Marginal):
    """Gaussian kernels on the scale of quantiles, which land on real values.

    On that scale one width suits every column, nothing falls outside the real range, and a value
    that many rows share, such as a zero, keeps its share.
    """

    def __init__(self, numbers: Floats, random: np.random.Generator) -> None:
        super().__init__(numbers)
        finite = random.permutation(np.flatnonzero(np.isfinite(numbers)))
        order = finite[np.argsort(numbers[finite], kind="stable")]
        self._numbers, self._sorted = numbers, numbers[order]
        self._quantiles = np.zeros(len(numbers))
        self._quantiles[order] = (np.arange(len(order)) + 0.5) / len(order)

    def near(self, donors: Indices, width: float, random: np.random.Generator) -> Floats:
        moved = self._quantiles[donors] + random.normal(0, width, len(donors))
        reflected = 1 - np.abs(1 - moved % 2)
        return _in_place_of(self._numbers[donors], self._at(reflected))

    def _at(self, quantiles: Floats) -> Floats:
        places = (quantiles * len(self._sorted)).astype(np.intp)
        return np.asarray(self._sorted.take(places, mode="clip"))


class Density(Ranked):
    """Likewise, but values also fall between the real ones."""

    def __init__(self, numbers: Floats, dtype: np.dtype[Any], random: np.random.Generator) -> None:
        super().__init__(numbers, random)
        self._dtype, self._decimals = dtype, _decimals(self._sorted, dtype)

    def uniform(self, pool: Indices, n_rows: int, random: np.random.Generator) -> Floats:
        numbers = self._numbers[pool]
        finite = numbers[np.isfinite(numbers)]
        drawn = random.uniform(finite.min(), finite.max(), n_rows) if len(finite) else np.zeros(1)
        return _in_place_of(random.choice(numbers, n_rows), self._as_stored(drawn))

    def _at(self, quantiles: Floats) -> Floats:
        places = quantiles * (len(self._sorted) - 1)
        below = np.minimum(places.astype(np.intp), len(self._sorted) - 2)
        low, high = self._sorted[below], self._sorted[below + 1]
        return self._as_stored(low + (high - low) * (places - below))

    def _as_stored(self, drawn: Floats) -> Floats:
        rounded = drawn if self._decimals is None else drawn.round(self._decimals)
        return rounded.astype(self._dtype).astype(np.float64)


def marginal_of(
    values: Values, dtype: np.dtype[Any] | None, random: np.random.Generator
) -> Marginal:
    """`dtype` is how the user's table stores the column, if as numbers."""
    if isinstance(values, Coded):
        return Marginal(values)
    distinct, uses = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) <= _FEW_VALUES:
        return Marginal(values)
    # The share of values that occur once estimates the chance that another row has a new one.
    # Where that is small the numbers may be codes, and the oracle may refuse others.
    is_open = np.sum(uses == 1) > _NOVEL_SHARE * uses.sum()
    # Beyond 2 ** 53, floats cannot tell whole numbers apart.
    if dtype is None or not is_open or np.abs(distinct).max() > 2**53:
        return Ranked(values, random)
    return Density(values, dtype, random)


def _in_place_of(real: Floats, drawn: Floats) -> Floats:
    """Gaps and infinities stay."""
    return np.where(np.isfinite(real), drawn, real)


def differ(real: Table, names: list[str], first: Indices, second: Indices) -> bool:
    """Whether two sets of rows differ in any of these columns, beyond chance."""
    columns = (real.values[name] for name in names)
    return any(_p_value(each[first], each[second]) < _SIGNIFICANCE / len(names) for each in columns)


def _p_value(first: Values, second: Values) -> float:
    if isinstance(first, Coded) and isinstance(second, Coded):
        counts = np.array([first.counts(), second.counts()])
        if not counts.sum(axis=1).all():
            return 1.0
        return float(stats.chi2_contingency(counts[:, counts.any(axis=0)]).pvalue)
    known = [np.asarray(each[~gaps(each)]) for each in (first, second)]
    return float(stats.ks_2samp(*known, method="asymp").pvalue) if min(map(len, known)) > 1 else 1.0


def _decimals(numbers: Floats, dtype: np.dtype[Any]) -> int | None:
    places = range(_MOST_DECIMALS + 1)
    return next((n for n in places if (numbers.round(n).astype(dtype) == numbers).all()), None)
