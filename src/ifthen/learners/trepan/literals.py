"""The literals that a node's rows allow, and the information that each would add to a test."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ifthen.rules.conditions import Missing, Test, negate_test
from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search.bitsets import Ints
from ifthen.search.classes import fill_classes
from ifthen.search.compiling import kernel
from ifthen.search.encoding import Encoded
from ifthen.search.histograms import Binned
from ifthen.search.thresholds import Decoder


class Ranges(NamedTuple):
    """Runs of one column's bins. Bin 0 holds the gaps, and an empty run leaves only them."""

    column: Indices
    first: Indices
    last: Indices
    with_gaps: Indices


class Literals:
    """Literal 2i holds for the rows in range i, and 2i + 1 for the others. So `^ 1` negates."""

    def __init__(self, encoded: Encoded) -> None:
        self._encoded, self._data = encoded, encoded.data
        self._labels = encoded.labels.astype(np.int32)
        self._weights = self._data.weights if len(self._data.weights) else None
        self.totals = self.counts(np.ones(len(self._labels), np.bool_))
        parts = [_ranges(self._data, column) for column in range(len(encoded.columns))]
        self._ranges = Ranges(*np.concatenate(parts, axis=1))
        self._holds: dict[int, Mask] = {}
        self.n_rows = len(self._labels)

    def __len__(self) -> int:
        return 2 * len(self._ranges.column)

    def holds(self, literal: int) -> Mask:
        if literal not in self._holds:
            column, first, last, with_gaps = (int(each[literal // 2]) for each in self._ranges)
            bins = self._data.bins[:, column]
            inside = (bins >= first) & (bins <= last) | (bins == 0) & bool(with_gaps)
            self._holds[literal], self._holds[literal ^ 1] = (
                (~inside, inside) if literal % 2 else (inside, ~inside)
            )
        return self._holds[literal]

    def counts(self, chosen: Mask) -> Floats:
        """The weight of each class among the chosen rows."""
        weights = chosen if self._weights is None else chosen * self._weights
        return np.bincount(self._labels, weights).astype(np.float64)

    def gains(self, passing: Mask, undecided: Mask) -> Floats:
        """For each literal, the gain of a test that the undecided rows pass if they meet it."""
        column, first, last, with_gaps = self._ranges
        histograms, starts = self._histograms(undecided), self._data.starts[column]
        up_to = histograms.cumsum(axis=1)
        inside = up_to.take(starts + last, axis=1) - up_to.take(starts + first - 1, axis=1)
        inside += with_gaps * histograms.take(starts, axis=1)
        outside = histograms[:, : self._data.starts[1]].sum(axis=1, keepdims=True) - inside
        both = np.stack([inside, outside], axis=2).reshape(len(inside), -1)
        return information_gain(both + self.counts(passing)[:, None], self.totals)

    def mention_gaps(self) -> Indices:
        """1 for the thresholds that need `or missing` on the side where it can be avoided."""
        return np.repeat(self._ranges.with_gaps * (self._ranges.last > 0), 2)

    def barred_by(self, literal: int) -> Mask:
        """The literals that imply this one or follow from it."""
        column, _, last, _ = self._ranges
        at = literal // 2
        barred = np.repeat(column == column[at], 2)
        same_sign = np.arange(len(self)) % 2 == literal % 2
        if not self._data.ordered[column[at]]:
            barred &= ~same_sign
        elif last[at] > 0:
            barred &= same_sign | np.repeat(last == 0, 2)
        barred[literal], barred[literal ^ 1] = True, False
        return barred

    def test(self, literal: int) -> Test:
        column, first, last, with_gaps = (int(each[literal // 2]) for each in self._ranges)
        test: Test = Missing(self._encoded.columns[column].name)
        if last:
            edges = self._data.edges[self._data.starts[column] :]
            found = Decoder(self._encoded).test(column, edges[first - 1], edges[last] - 1)
            test = replace(found, or_missing=bool(with_gaps))
        return negate_test(test) if literal % 2 else test

    def _histograms(self, chosen: Mask) -> Floats:
        found = np.empty((len(self.totals), self._data.starts[-1]))
        present = np.empty(len(found), np.int32)
        rows = np.flatnonzero(chosen).astype(np.int32)
        n_present = _fill(self._data, self._labels, rows, found, present)
        histograms = np.zeros_like(found)
        histograms[present[:n_present]] = found[:n_present]
        return histograms


@kernel
def _fill(data: Binned, labels: Ints, rows: Ints, out: Floats, present: Ints) -> int:
    return fill_classes(data, labels, rows, out, present)


def _ranges(data: Binned, column: int) -> Indices:
    n_bins = int(data.starts[column + 1] - data.starts[column]) - 1
    has_gaps = n_bins > 0 and not data.bins[:, column].all()
    if data.ordered[column]:
        runs = [(1, last, gaps) for gaps in range(1 + has_gaps) for last in range(1, n_bins)]
    else:
        # Of two values, either is the other's negation.
        n_distinct = n_bins if n_bins + has_gaps > 2 else n_bins - 1
        runs = [(only, only, 0) for only in range(1, n_distinct + 1)]
    runs += [(1, 0, 1)] * has_gaps
    return np.array([(column, *run) for run in runs], np.intp).reshape(-1, 4).T


def information_gain(passing: Floats, totals: Floats) -> Floats:
    """In bits for all the rows together. `passing` has a row for each class, a column a test."""
    whole = totals[:, None]
    return entropy(whole) - entropy(passing) - entropy(whole - passing)


def entropy(counts: Floats) -> Floats:
    """In bits for all the rows together, for each column of class weights."""
    return np.asarray(_x_log_x(counts.sum(axis=0)) - _x_log_x(counts).sum(axis=0))


def _x_log_x(weights: Floats) -> Floats:
    return weights * np.log2(np.maximum(weights, 1e-300))
