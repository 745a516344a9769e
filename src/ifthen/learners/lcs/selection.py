"""The default compaction: add the rules that help most, as far as held-out rows bear them out."""

import math
from typing import NamedTuple

import numpy as np

from ifthen import progress
from ifthen.learners.lcs.ballots import Ballots, vote_gains
from ifthen.learners.lcs.pool import Pool
from ifthen.messages import count
from ifthen.rules.table import Floats, Indices

_N_FOLDS = 4
# What a condition must earn, in rows' worth of variance, from no rules to many.
LEAST_LEVEL = 0.1
_LEVELS = np.array([np.inf, *LEAST_LEVEL * 1.4 ** np.arange(12)[::-1]])
# Noise earns up to twice the allowance for luck, so that decides whether there are rules at all.
# Once there is a pattern, most candidates are no flukes, and a milder charge predicts better.
_STRICT, _MILD = 2.0, 0.8
# Worth is recomputed for so many of the leading rules at a time.
_LEADERS = 16


class Panel:
    """Chosen rules that vote equally on all rows, with outcomes from the rows that have weight."""

    def __init__(self, pool: Pool, weights: Floats) -> None:
        self.chosen: list[int] = []
        self._pool = pool
        self._prior = np.average(pool.targets, axis=0, weights=weights)
        spread = np.average(((pool.targets - self._prior) ** 2).sum(axis=1), weights=weights)
        self._spread = float(spread) or 1.0
        # A rule costs as much as one more condition.
        self._costs = (pool.sizes + 1) * self._spread
        sums = pool.sums(weights)
        self._outcomes = (sums[:, 1:] + self._prior) / (sums[:, :1] + 1)
        votes, totals = np.zeros(len(weights)), np.zeros(pool.targets.shape)
        self._ballots = Ballots(pool.targets, weights, votes, totals, self._prior.copy())
        # The weight of the rows that no rule fits, and their weighted targets.
        self._unheard = np.array([weights.sum(), *(weights * pool.targets.T).sum(axis=1)])
        # The fixed rules vote from the start, and are never weighed.
        self._fixed = np.flatnonzero(pool.sizes == 0).tolist()
        for rule in self._fixed:
            self.cast(rule, 1)
        self.chosen.clear()
        self.refresh()

    def errors(self) -> Floats:
        votes, totals = self._ballots.votes[:, None], self._ballots.totals
        predicted = np.where(votes > 0, totals / np.maximum(votes, 1), self._ballots.default)
        return np.asarray(((predicted - self._pool.targets) ** 2).sum(axis=1))

    @property
    def default(self) -> Floats:
        return self._ballots.default

    def outcomes(self) -> dict[int, Floats]:
        return {rule: self._outcomes[rule] for rule in self.chosen}

    def worths(self) -> dict[int, float]:
        """The error that each chosen rule removes, for its size."""
        worths = self._worth(np.array(self.chosen, np.intp), -1) * self._spread
        return dict(zip(self.chosen, worths.tolist(), strict=True))

    def grow(self, least: float) -> None:
        """Add the worthiest rule for as long as one is worth more than `least`."""
        while (best := self._best(least)) is not None:
            self.cast(best, 1)
            self._stale[best] = -np.inf

    def refresh(self) -> None:
        self._stale = self._worth(np.arange(len(self._pool)), 1)
        self._stale[self._fixed + self.chosen] = -np.inf

    def prune(self, least: float, most_rules: int | None) -> None:
        """Drop the rules that later ones have made needless, and then any over the limit."""
        while self.chosen:
            chosen = np.array(self.chosen)
            worths = self._worth(chosen, -1)
            if worths.min() > least and (most_rules is None or len(chosen) <= most_rules):
                return
            self.cast(int(chosen[worths.argmin()]), -1)

    def _best(self, least: float) -> int | None:
        """A rule's worth mostly falls as others join, so stale figures tell where to look."""
        stale, fresh = self._stale, np.zeros(len(self._pool), np.bool_)
        while len(stale) and stale[best := int(stale.argmax())] > least:
            if fresh[best]:
                return best
            waiting = np.flatnonzero(~fresh & (stale > least))
            leaders = waiting[np.argsort(-stale[waiting], kind="stable")[:_LEADERS]]
            stale[leaders], fresh[leaders] = self._worth(leaders, 1), True
        return None

    def _worth(self, rules: Indices, sign: int) -> Floats:
        """The error that each rule would remove, for its cost; with -1, that which it does."""
        gains = np.empty(len(rules))
        vote_gains(self._ballots, self._pool.covers, self._outcomes, rules, sign, gains)
        return np.asarray(sign * gains / self._costs[rules])

    def cast(self, rule: int, sign: int) -> None:
        """Add a rule's vote, or take it back."""
        rows, ballots = self._pool.rows_of(rule), self._ballots
        changed = rows[ballots.votes[rows] == (sign < 0)]
        ballots.votes[rows] += sign
        ballots.totals[rows] += sign * self._outcomes[rule]
        weights = ballots.weights[changed]
        moved = (weights * ballots.targets[changed].T).sum(axis=1)
        self._unheard -= sign * np.array([weights.sum(), *moved])
        ballots.default[:] = (self._unheard[1:] + self._prior) / (self._unheard[0] + 1)
        (self.chosen.append if sign > 0 else self.chosen.remove)(rule)


class Trial(NamedTuple):
    """For each level: the held-out error of the rules chosen at it, and their conditions a row."""

    errors: Floats
    sizes: Floats

    def level(self, luck: float) -> float:
        """The best, if a condition removes so many rows' worth of error by luck."""
        return float(_LEVELS[np.argmin(self.errors * (1 + luck * self.sizes))])

    def beats(self, luck: float) -> bool:
        return math.isfinite(self.level(_STRICT * luck))


def select(pool: Pool, n_columns: int, most_rules: int | None) -> list[int]:
    trial, luck = trial_of(pool), _luck(pool, n_columns)
    least = trial.level(_MILD * luck) if trial.beats(luck) else math.inf
    return panel_at(pool, least, most_rules).chosen


def panel_at(pool: Pool, least: float, most_rules: int | None = None) -> Panel:
    panel = Panel(pool, pool.weights)
    for level in (4 * least, 2 * least, least, least):
        progress.report(f"Compacting: {count(len(panel.chosen), 'rule')} chosen")
        panel.refresh()
        panel.grow(level)
        panel.prune(least, None)
    panel.prune(least, most_rules)
    return panel


def trial_of(pool: Pool) -> Trial:
    """Rules are chosen on three folds, and judged on the fourth."""
    errors, sizes = np.zeros((2, len(_LEVELS)))
    for fold in range(_N_FOLDS if len(pool.weights) >= _N_FOLDS else 0):
        progress.report(f"Compacting: trying sizes on fold {fold + 1} of {_N_FOLDS}")
        held_out = pool.weights * (np.arange(len(pool.weights)) % _N_FOLDS == fold)
        panel = Panel(pool, pool.weights - held_out)
        for at, level in enumerate(_LEVELS):
            if at and at % 4 == 0:
                panel.refresh()
            panel.grow(level)
            errors[at] += (held_out * panel.errors()).sum()
            sizes[at] += pool.sizes[panel.chosen].sum() / _N_FOLDS
    return Trial(errors, sizes / pool.weights.sum())


def _luck(pool: Pool, n_columns: int) -> float:
    """The rows' worth of error that a condition removes by luck.

    The population was bred on the held-out rows too. Luck grows with the columns that there were
    to try, and counts for less where the error is spread over many classes.
    """
    shares = np.average(pool.targets, axis=0, weights=pool.weights)
    n_directions = 1 / (shares**2).sum() - 1 if len(shares) > 1 else 1
    return float(np.log(2 * n_columns) / max(n_directions, 1))
