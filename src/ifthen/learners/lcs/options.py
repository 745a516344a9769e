"""The parameters of the supervised classifier systems, and the choices left to the data."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ifthen.learners import settings
from ifthen.learners.base import Ignore, Seed
from ifthen.learners.lcs.grid import Grid
from ifthen.learners.lcs.variation import Settings

MOST_COPIES = 1_000_000
TOURNAMENT = 0.4
_FEEDBACK, _LABEL_FEEDBACK = 0.2, 0.8
_MOST_TRACKED_CELLS = 50_000_000
_METHODS = settings.one_of("auto", "multisurf", "multisurf*", "turf", None)

ALLOWED = {
    "iterations": settings.whole(1, or_none=True),
    "population_size": settings.whole(2, or_none=True, most=MOST_COPIES),
    "nu": settings.between(0.1, 50, or_none=True),
    "feature_scores": settings.Allowed(
        f"{_METHODS.description}, or a score for each column",
        lambda value: (
            _METHODS.accepts(value)
            if isinstance(value, str | None)
            else isinstance(value, Collection)
        ),
    ),
    "specificity_limit": settings.whole(1, or_none=True),
    "selection": settings.one_of("tournament", "roulette"),
    "ga_threshold": settings.between(0, 10**9),
    "crossover": settings.between(0, 1),
    "mutation": settings.between(0, 1),
    "subsumption": settings.one_of("both", "offspring", "niche", None),
    "feedback": settings.FLAG,
    "max_rules": settings.whole(0, or_none=True),
    "max_rule_length": settings.whole(1, or_none=True),
}


@dataclass(kw_only=True, repr=False, eq=False)
class Options:
    """Parameters. Where None is the default, the value is chosen from the data and the progress.

    Args:
        iterations: How many rows are presented in each call of `fit` or `partial_fit`.
        population_size: The most copies of rules that the population holds.
        nu: Fitness is accuracy to this power.
        compaction: How `rules_` is chosen from the population; None keeps every rule.
        feature_scores: What guides covering and mutation: "multisurf", "multisurf*", "auto" for
            the better of the two, "turf", None, or your own scores as a list or by column name.
        specificity_limit: The most columns that a rule tests.
        selection: How parents are chosen.
        ga_threshold: How many iterations a niche waits, on average, between breedings.
        crossover: The chance that two parents are crossed.
        mutation: The chance of each change to a child: a new test, a moved end, a dropped test.
        subsumption: Whether general rules absorb offspring, the rest of their niche, or both.
        feedback: Whether each row's tracked columns help to guide mutation.
    """

    iterations: int | None = None
    population_size: int | None = None
    nu: float | None = None
    compaction: str | None = "select"
    feature_scores: str | Mapping[str, float] | Collection[float] | None = "auto"
    specificity_limit: int | None = None
    selection: str = "tournament"
    ga_threshold: float = 25
    crossover: float = 0.8
    mutation: float = 0.4
    subsumption: str | None = "both"
    feedback: bool = True
    max_rules: int | None = None
    max_rule_length: int | None = None
    ignore: Ignore = "auto"
    random_state: Seed = 0
    verbose: bool = False


@dataclass(kw_only=True, repr=False, eq=False)
class LabelOptions(Options):
    """More parameters, for label sets.

    Args:
        fitness: "strength" for Nazmi's system of bids and taxes, or "accuracy" for UCS.
        agreement: How right a label set is for a row: only if "exact", or by 1 less the "hamming"
            loss. It is the reward, or is averaged into accuracy. None is "exact" for strength, and
            "hamming" for accuracy.
        error_weight: How much a rule's confidence error counts against its strength (alpha).
        learning_rate: The step of the delta rule (beta).
        tax: The share of its strength that a rule pays when it fits a row.
        bid_tax: What it pays beside that when it is in the action set.

    The last four are for "strength" only, and `nu` and `subsumption` for "accuracy" only.
    """

    fitness: str = "strength"
    agreement: str | None = None
    error_weight: float = 2
    learning_rate: float = 0.02
    tax: float = 0.001
    bid_tax: float = 0.02


def settings_for(options: Options, grid: Grid, n_rows: int) -> Settings:
    for_labels = isinstance(options, LabelOptions)
    # Every rule that fits a row learns from all of its labels, so more copies cost much more.
    size = options.population_size or np.clip(
        round(n_rows / 2, -2), 1000, 2000 if for_labels else 10_000
    )
    longest = options.specificity_limit or _specificity_limit(grid, n_rows)
    can_track = options.feedback and n_rows * len(grid.axes) <= _MOST_TRACKED_CELLS
    return Settings(
        population_size=int(size),
        longest=int(min(longest, options.max_rule_length or longest, len(grid.axes))),
        ga_threshold=float(options.ga_threshold),
        crossover=float(options.crossover),
        mutation=float(options.mutation),
        tournament=TOURNAMENT if options.selection == "tournament" else 0.0,
        subsume_offspring=options.subsumption in ("both", "offspring"),
        subsume_niche=options.subsumption in ("both", "niche"),
        n_mutable_actions=0,
        feedback=_LABEL_FEEDBACK * options.feedback if for_labels else _FEEDBACK * can_track,
    )


def _specificity_limit(grid: Grid, n_rows: int) -> int:
    """As many tests as it takes to single out one row; a longer rule can only memorise."""
    states: Any = np.where(grid.continuous, 2, grid.n_bins).clip(min=2)
    # The geometric mean, so that one column with many categories does not shorten every rule.
    return max(math.ceil(math.log(n_rows) / np.log(states).mean()), 2)
