"""1R (Holte, 1993): the best rules on a single column."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ifthen.learners import settings
from ifthen.learners.base import Learned
from ifthen.learners.greedy import GreedyClassifier
from ifthen.learners.outcomes import fitted_block
from ifthen.learners.training import ClassTraining
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.classes import clear, fill_class_windows
from ifthen.search.compiling import helper, kernel
from ifthen.search.encoding import Encoded
from ifthen.search.histograms import GAP, TOP, Binned
from ifthen.search.thresholds import Decoder


@dataclass(kw_only=True, repr=False, eq=False)
class OneRClassifier(GreedyClassifier):
    """A rule for each value of the one column that makes fewest training errors.

    Args:
        min_bucket: The rows of its own class that an interval of numbers needs.

    The other parameters are described at `RuleLearner`.
    """

    _settings: ClassVar = {**GreedyClassifier._settings, "min_bucket": settings.whole(1)}
    min_bucket: int = 6

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags

    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned:
        labels = encoded.labels.astype(np.int32)
        totals = encoded.weight_by(labels)
        columns = range(len(encoded.values))
        _, column, ends = max(
            (self._buckets(encoded, column, labels, totals[totals > 0]) for column in columns),
            key=lambda found: found[0],
        )
        if encoded.data.ordered[column]:
            rules = self._intervals(column, ends[:-1].tolist())
        else:
            rules = [[(column, rank, rank)] for rank in range(len(encoded.values[column]))]
        decoder = Decoder(encoded)
        conditions = [decoder.conditions(tests) for tests in [*rules, [(column, GAP, GAP)]]]
        block = fitted_block("first", conditions, training, exclusive=self.max_rule_length != 1)
        return Learned(self._within_limit(block, training), encoded.digest)

    def _buckets(
        self, encoded: Encoded, column: int, labels: Ints, totals: Floats
    ) -> tuple[float, int, Ints]:
        """The weight that a column gets right, the column, and the last rank of each bucket."""
        n_values, data = len(encoded.values[column]), encoded.data
        # One more bin than values, so that a column of gaps has one.
        counts, ends = np.empty((len(totals), n_values + 1)), np.empty(n_values, np.int32)
        _count(data, labels, np.arange(len(labels), dtype=np.int32), column, counts)
        in_gaps = (totals - counts.sum(axis=1)).max()
        if not data.ordered[column] or not n_values:
            return in_gaps + counts.max(axis=0).sum(), column, ends
        ends = ends[: _bucket(counts, float(self.min_bucket), np.empty(len(totals)), ends)]
        by_bucket = np.add.reduceat(counts, np.concatenate([[0], ends[:-1] + 1]), axis=1)
        return in_gaps + by_bucket.max(axis=0).sum(), column, ends

    def _intervals(self, column: int, cuts: list[int]) -> list[list[tuple[int, int, int]]]:
        below = [[(column, 0, cut)] for cut in cuts]
        above = [[(column, cut + 1, TOP)] for cut in cuts]
        if not cuts:
            return [[(column, 0, TOP)]]
        # In a list, one end is enough.
        if self.max_rule_length == 1:
            return [*below, above[-1]]
        return [low + high for low, high in zip([[], *above], [*below, []], strict=True)]


@kernel
def _count(data: Binned, labels: Ints, rows: Ints, column: int, out: Floats) -> None:
    fill_class_windows(data, labels, rows, column, 0, out.shape[1], out)


@kernel
def _bucket(counts: Floats, least: float, bucket: Floats, ends: Ints) -> int:
    """Write the last rank of each bucket, joining neighbours of one class; return their number."""
    n_buckets, previous = 0, -1
    clear(bucket)
    for rank in range(len(ends)):
        for label in range(len(bucket)):
            bucket[label] += counts[label, rank]
        own = _commonest(bucket)
        is_full = bucket[own] >= least and _commonest(counts[:, rank + 1]) != own
        if is_full or rank == len(ends) - 1:
            n_buckets += own != previous
            ends[n_buckets - 1], previous = rank, own
            clear(bucket)
    return n_buckets


@helper
def _commonest(counts: Floats) -> int:
    best = 0
    for label in range(len(counts)):
        best = label if counts[label] > counts[best] else best
    return best
