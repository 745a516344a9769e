"""Fayyad and Irani's cuts: split by entropy for as long as that shortens the description."""

import math

import numpy as np
from scipy.special import xlogy

from ifthen.rules.table import Floats, Indices

# Beyond so many distinct values, only quantiles are tried.
_MOST_VALUES = 1024


def entropy_cuts(values: Floats, answers: list[Indices], weights: Floats) -> Floats:
    """Pairs of values to cut between. Each cut is for the column of classes that gains most."""
    known = np.flatnonzero(~np.isnan(values))
    distinct, ranks = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return np.zeros((0, 2))
    step = -(-len(distinct) // _MOST_VALUES)
    counts = [_counts(ranks // step, each[known], weights[known]) for each in answers]
    firsts = step * np.array(_cuts(counts), np.intp)
    return np.column_stack([distinct[firsts - 1], distinct[firsts]])


def _counts(bins: Indices, classes: Indices, weights: Floats) -> Floats:
    """The weight of each class before each bin, and after the last."""
    n_classes, n_bins = int(classes.max()) + 1, int(bins.max()) + 1
    cells = np.bincount((bins + 1) * n_classes + classes, weights, (n_bins + 1) * n_classes)
    return np.asarray(cells.reshape(-1, n_classes).cumsum(axis=0), np.float64)


def _cuts(counts: list[Floats]) -> list[int]:
    """The bins that begin after a cut."""
    cuts, waiting = [], [(0, len(counts[0]) - 1)]
    while waiting:
        start, stop = waiting.pop()
        options = (_best_cut(each[start : stop + 1] - each[start]) for each in counts)
        gain, cut = max(options) if stop - start > 1 else (0.0, 0)
        if gain > 0:
            cuts.append(start + cut)
            waiting += [(start, start + cut), (start + cut, stop)]
    return sorted(cuts)


def _best_cut(before: Floats) -> tuple[float, int]:
    whole, left = before[-1], before[1:-1]
    best = int((_bits(left) + _bits(whole - left)).round(6).argmin())
    return round(_net_gain(whole, left[best], whole - left[best]), 6), best + 1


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
