"""Moving a test's thresholds from the edges of bins to round numbers at class boundaries."""

import numpy as np
from msgspec.structs import replace

from ifthen.learners.trepan.literals import information_gain
from ifthen.learners.trepan.samples import Sample
from ifthen.rules.conditions import AtLeast, Interval
from ifthen.rules.matching import meeting
from ifthen.rules.table import Floats, Mask
from ifthen.search.thresholds import threshold_test

# The bits that a rounder threshold may cost: less than one misplaced row costs a clean split.
_SLACK = 1.5
# Classes times values, on each side of a cut. It bounds the memory.
_MOST_CELLS = 1_000_000


def sharpened(test: AtLeast, sample: Sample) -> AtLeast:
    tests = list(test.tests)
    holds = [meeting(sample.table, [each]) for each in tests]
    for at, each in enumerate(tests):
        if isinstance(each, Interval):
            others = np.sum(holds, axis=0) - holds[at]
            tests[at] = _best_cut(each, sample, others >= test.least, others == test.least - 1)
            holds[at] = meeting(sample.table, [tests[at]])
    return AtLeast(test.least, tuple(tests))


def _best_cut(test: Interval, sample: Sample, passing: Mask, undecided: Mask) -> Interval:
    """Only the rows that this literal decides have a say in where it cuts."""
    values, upward = np.asarray(sample.table.values[test.column]), test.high is None
    deciding, gaps = undecided & ~np.isnan(values), undecided & np.isnan(values)
    distinct, ranks = np.unique(values[deciding], return_inverse=True)
    if len(distinct) < 2:
        return test
    target, weights = sample.target, sample.weights
    whole = bool((distinct == distinct.round()).all())
    window = _window(distinct, test, len(target.classes))
    distinct, ranks = distinct[window], ranks.clip(window.start, window.stop - 1) - window.start
    cells = target.codes[deciding] * len(distinct) + ranks
    by_value = np.bincount(cells, weights[deciding], len(target.classes) * len(distinct))
    up_to = by_value.reshape(-1, len(distinct)).cumsum(axis=1)
    meeting_it = up_to[:, -1:] - up_to[:, :-1] if upward else up_to[:, :-1]
    regardless = target.counts(weights * (passing | gaps & test.or_missing))
    first, last = _best_run(
        information_gain(meeting_it + regardless[:, None], target.counts(weights))
    )
    pair = float(distinct[first]), float(distinct[last + 1])
    found = threshold_test(sample.table.schema.by_name()[test.column], pair, whole, upward)
    return replace(found, or_missing=test.or_missing)


def _window(distinct: Floats, test: Interval, n_classes: int) -> slice:
    """The values to cut between: all, or if they are too many, those near the present cut."""
    reach = _MOST_CELLS // n_classes
    at = int(distinct.searchsorted(test.low or test.high or 0))
    return slice(max(at - reach, 0), min(at + reach, len(distinct)))


def _best_run(gains: Floats) -> tuple[int, int]:
    """The cuts around the best one that are as good as it, or nearly."""
    best = int(gains.argmax())
    worse = np.flatnonzero(gains < gains[best] - min(_SLACK, gains[best] / 100))
    first = worse[worse < best].max(initial=-1) + 1
    return int(first), int(worse[worse > best].min(initial=len(gains)) - 1)
