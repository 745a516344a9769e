"""Choosing detectors one by one, each to catch what the others miss, and giving them points."""

import math
from collections.abc import Iterator

import numpy as np

from ifthen import progress
from ifthen.learners.immune.antigens import antigens_for
from ifthen.learners.immune.genes import genes_of
from ifthen.learners.immune.repertoire import Arena, Repertoire
from ifthen.rules.conditions import Condition, merge
from ifthen.rules.table import Floats, Table

_N_ANTIGENS = 4096
_LEAST_AFFINITY = 1e-4
# The share of the detectors that are single tests.
_SINGLES = 0.4
# How fast an antigen's stake falls with the points that catch it.
_FADING = 0.7

Conditions = tuple[Condition, ...]


def detectors_for(
    normal: Table,
    weights: Floats,
    tolerance: float,
    n_detectors: int,
    length: int,
    random: np.random.Generator,
) -> dict[Conditions, float]:
    """Each detector's points.

    Single tests cover the antigens first, and then longer detectors cover them afresh. Left to
    themselves, the longer ones would watch only the ties between columns, and miss rare values.
    """
    antigens = antigens_for(normal, weights, _N_ANTIGENS, random)
    arena = Arena(genes_of(normal), normal, weights, antigens)
    detectors: dict[Conditions, float] = {}
    stages = [(1, int(_SINGLES * n_detectors))] * (length > 1) + [(length, n_detectors)]
    for longest, most in stages if arena.genes else ():
        found = _cover(arena, Repertoire(arena, tolerance, longest, random))
        # A detector that is chosen again gains points, and takes no more room.
        for _ in range(2 * most):
            if len(detectors) == most or not (one := next(found, None)):
                break
            detectors[one[0]] = detectors.get(one[0], 0) + one[1]
            progress.report(f"Evolving detectors: {len(detectors)} found")
    return detectors


def _cover(arena: Arena, repertoire: Repertoire) -> Iterator[tuple[Conditions, float]]:
    """Points are the log of the odds ratio between antigens and normal rows."""
    stakes = np.full(_N_ANTIGENS, 1 / _N_ANTIGENS)
    while True:
        candidates, affinities = repertoire.evolved(stakes)
        if not len(candidates) or affinities[0] < _LEAST_AFFINITY:
            return
        caught = arena.antigens.matched(candidates[0])
        shares = float(stakes[caught].sum()), float(arena.normal_shares(candidates[:1])[0])
        points = _log_odds(shares[0], arena.total) - _log_odds(shares[1], arena.total)
        yield merge(arena.genes[at] for at in candidates[0] if at < len(arena.genes)), points
        # An antigen that is caught keeps some worth, so that overlapping detectors grade a region.
        stakes[caught] *= math.exp(-_FADING * points)
        stakes /= stakes.sum()


def _log_odds(share: float, n_rows: float) -> float:
    """With one imaginary row on each side."""
    return math.log((share * n_rows + 1) / (max(1 - share, 0) * n_rows + 1))
