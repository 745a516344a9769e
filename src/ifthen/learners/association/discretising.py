"""Fayyad and Irani's cuts: split by entropy for as long as that shortens the description."""

import math

import numpy as np
from scipy.special import xlogy

from ifthen.rules.table import Floats, Indices

# Beyond so many distinct values, only quantiles are tried.
_MOST_VALUES = 1024


def entropy_cuts(values: Floats, answers: list[Indices], weights: Floats) -> Floats:
    """Pairs of values to cut between, for whichever of the columns of classes gains most."""
    known = np.flatnonzero(~np.isnan(values))
    distinct, ranks = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return np.zeros((0, 2))
    step = -(-len(distinct) // _MOST_VALUES)
    options = (_split(_counts(ranks // step, each[known], weights[known])) for each in answers)
    firsts = step * np.array(max(options, key=lambda option: option[0])[1], np.intp)
    return np.column_stack([distinct[firsts - 1], distinct[firsts]])


def _counts(bins: Indices, classes: Indices, weights: Floats) -> Floats:
    """The weight of each class before each bin, and after the last."""
    n_classes, n_bins = int(classes.max()) + 1, int(bins.max()) + 1
    cells = np.bincount((bins + 1) * n_classes + classes, weights, (n_bins + 1) * n_classes)
    return np.asarray(cells.reshape(-1, n_classes).cumsum(axis=0), np.float64)


def _split(before: Floats) -> tuple[float, list[int]]:
    """The bits that are saved, and the bins that begin after a cut."""
    cuts: list[int] = []
    saved, waiting = 0.0, [(0, len(before) - 1)]
    while waiting:
        start, stop = waiting.pop()
        if stop - start < 2:
            continue
        whole, left = before[stop] - before[start], before[start + 1 : stop] - before[start]
        best = int((_bits(left) + _bits(whole - left)).round(6).argmin())
        if (gain := _net_gain(whole, left[best], whole - left[best])) > 0:
            saved, cut = saved + round(gain, 6), start + 1 + best
            cuts, waiting = [*cuts, cut], [*waiting, (start, cut), (cut, stop)]
    return saved, sorted(cuts)


def _bits(counts: Floats) -> Floats:
    """Entropy times weight."""
    counts = counts.clip(min=0)
    totals = counts.sum(axis=-1)
    return np.asarray((xlogy(totals, totals) - xlogy(counts, counts).sum(axis=-1)) / math.log(2))


def _net_gain(*parts: Floats) -> float:
    """Of the whole and its two sides, less the bits for the cut and for the sides' classes."""
    counts = np.array(parts)
    sizes, bits, n_classes = counts.sum(axis=1), _bits(counts), (counts > 1e-9).sum(axis=1)
    listing = math.log2(3 ** int(n_classes[0]) - 2) - (n_classes * bits / sizes) @ [1, -1, -1]
    return float(bits @ [1, -1, -1] - math.log2(max(sizes[0] - 1, 1)) - listing)
