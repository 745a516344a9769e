"""Where to cut a column of numbers: at quantiles, and wherever the answer changes inside a bin."""

import numpy as np

from ifthen.rules.table import Floats, Indices, Mask

MOST_BINS = 256
# With no more values than this, each gets a bin.
_FEW_VALUES = 64
_N_QUANTILES = 32
_MOST_ROWS = 100_000
# Further classes are folded onto these, which keeps the sums small and still shows a change.
_MOST_CLASSES = 16
# A cut must remove this many rows' worth of its bin's variance.
_LEAST_GAIN = 10
_ROUNDS = 3


def new_cuts(values: Floats, bins: Indices, answers: Floats | Indices | None, room: int) -> Floats:
    """Pairs of neighbouring values to cut between. Whole `answers` are classes; none has a gap."""
    order = np.argsort(values) if answers is None else np.lexsort((answers, values))
    order = order[:: 1 + len(order) // _MOST_ROWS]
    values = values[order]
    # Entry i of these is about the place between the sorted rows i and i + 1.
    can_cut, was_cut = values[1:] > values[:-1], np.diff(bins[order]) > 0
    is_cut = can_cut if can_cut.sum() < _FEW_VALUES else was_cut | _quantiles(can_cut, was_cut)
    if answers is not None and (can_cut & ~is_cut).any():
        targets = _targets(answers[order])
        for _ in range(_ROUNDS):
            is_cut[_changes(targets, can_cut, is_cut)] = True
    new = np.flatnonzero(is_cut & ~was_cut)[:room]
    return np.column_stack([values[new], values[new + 1]])


def _quantiles(can_cut: Mask, was_cut: Mask) -> Mask:
    """Only in bins that hold too many rows, so that later batches add few cuts."""
    even = np.arange(1, _N_QUANTILES) / _N_QUANTILES
    # The cosine puts more cuts in the tails, where rare classes live.
    wanted = (even + (1 - np.cos(np.pi * even)) / 2) / 2 * len(can_cut)
    places = np.flatnonzero(can_cut)
    places = places[places.searchsorted(wanted).clip(max=len(places) - 1)]
    bins = was_cut.cumsum()
    chosen = np.zeros(len(can_cut), np.bool_)
    chosen[places] = np.bincount(bins)[bins[places]] > 2 * len(can_cut) / _N_QUANTILES
    return chosen


def _targets(answers: Floats | Indices) -> Floats:
    if answers.dtype.kind == "f":
        return np.asarray(answers - answers.mean())[:, None]
    folded = answers.astype(np.intp) % _MOST_CLASSES
    return np.eye(int(folded.max()) + 1)[folded]


def _changes(targets: Floats, can_cut: Mask, is_cut: Mask) -> Indices:
    """In each bin, the place that best parts its answers, if it parts them well enough."""
    starts = np.flatnonzero(np.concatenate([[True], is_cut]))
    sizes = np.diff(starts, append=len(targets))
    bins = np.repeat(np.arange(len(starts)), sizes)
    centred = targets - (np.add.reduceat(targets, starts) / sizes[:, None])[bins]
    variances = np.add.reduceat((centred**2).sum(axis=1), starts) / sizes
    # Each bin sums to nothing, so one running sum serves them all.
    moved = (centred.cumsum(axis=0) ** 2).sum(axis=1)[:-1]
    left = (np.arange(1, len(targets) + 1) - starts[bins])[:-1]
    bins = bins[:-1]
    gains = (can_cut & ~is_cut) * moved * sizes[bins] / np.maximum(left * (sizes[bins] - left), 1)
    best = np.zeros(len(starts))
    np.maximum.at(best, bins, gains)
    least = _LEAST_GAIN * np.maximum(variances, 1e-9 * (targets**2).mean())
    return np.flatnonzero((gains == best[bins]) & (gains > least[bins]))
