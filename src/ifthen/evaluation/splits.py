"""Which rows are held out, and which are learned from."""

from typing import NamedTuple

import numpy as np

from ifthen.messages import IfthenError, count, remark
from ifthen.rules.table import Floats, Indices

# Up to so many rows: so many folds, repeated so many times.
_EFFORT = ((300, 10, 5), (2_000, 10, 3), (50_000, 10, 1), (250_000, 5, 1), (np.inf, 3, 1))
_SLOW_EFFORT = ((20_000, 5, 1), (np.inf, 3, 1))
_PERIODS = 5


class Split(NamedTuple):
    train: Indices
    test: Indices


class Plan(NamedTuple):
    method: str
    splits: list[Split]


def shuffled_folds(
    labels: Indices,
    seed: int,
    groups: Indices | None = None,
    by: str = "",
    is_slow: bool = False,
    n_folds: int | None = None,
    repeats: int | None = None,
) -> Plan:
    """Stratified folds. The rows of a group stay together."""
    efforts = _SLOW_EFFORT if is_slow else _EFFORT
    _, usual_folds, usual_repeats = next(effort for effort in efforts if len(labels) <= effort[0])
    n_folds, repeats = n_folds or usual_folds, repeats or usual_repeats
    units = np.arange(len(labels)) if groups is None else groups
    n_units = int(units.max()) + 1
    if n_units < 2:
        raise IfthenError(f"Holding rows out takes at least two {'groups' if by else 'rows'}.")
    n_folds, random = min(n_folds, n_units), np.random.default_rng(seed)
    # A group is dealt by its rarest class, which spreads that class over the folds.
    rarity = np.argsort(np.argsort(np.bincount(labels), kind="stable"))[labels]
    strata = np.full(n_units, rarity.max())
    np.minimum.at(strata, units, rarity)
    splits = []
    for _ in range(repeats):
        folds = _deal(strata, n_folds, random)[units]
        splits += [Split(*map(np.flatnonzero, (folds != f, folds == f))) for f in range(n_folds)]
    method = f"{n_folds} folds{by and f' that keep {by} together'}"
    return Plan(method + (f", repeated {repeats} times" if repeats > 1 else ""), splits)


def _deal(strata: Indices, n_folds: int, random: np.random.Generator) -> Indices:
    shuffled = random.permutation(len(strata))
    folds = np.empty(len(strata), np.intp)
    folds[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % n_folds
    return folds


def later_periods(times: Floats, name: str) -> Plan:
    """The later half in periods, each predicted from all before it. Equal times stay together."""
    known = np.sort(times[~np.isnan(times)])
    if not len(known) or known[0] == known[-1]:
        raise IfthenError(f"Column {name!r} needs at least two different times.")
    if undated := len(times) - len(known):
        remark(f"The held-out estimate leaves out {count(undated, 'row')} with no {name!r}.")
    positions = np.arange(_PERIODS, 2 * _PERIODS) * len(known) // (2 * _PERIODS)
    starts = np.unique(np.maximum(known[positions], known[known > known[0]][0]))
    periods = np.where(np.isnan(times), np.nan, starts.searchsorted(times, "right"))
    splits = [
        Split(np.flatnonzero(periods < period), np.flatnonzero(periods == period))
        for period in range(1, len(starts) + 1)
    ]
    return Plan(
        f"{count(len(splits), 'later period')} of {name!r}, predicted from the past", splits
    )
