"""An expert's open rule, improved by CN2's own search and judged by its own heuristic."""

import numpy as np

from ifthen.learners.cn2.beam import Test
from ifthen.learners.cn2.heuristics import judged
from ifthen.learners.cn2.search import Search, next_rule
from ifthen.learners.steering.given import Given
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.histograms import GAP


def refined(search: Search, given: Given, rows: Ints, target: int, parts: list[int]) -> list[Test]:
    """The best of the rule, the rule less any one part, and each of those narrowed afresh.

    It has no tests if none of them beats the rule without tests.
    """
    whole = [(column, 0, 0, 0) for column in parts]
    stems = [whole, *(whole[:at] + whole[at + 1 :] for at in range(len(whole)))]
    narrowed = [stem + _more_tests(search, given, rows, target, stem) for stem in stems]
    # The search has left its own rows' totals there.
    search.judge.left[:-1] = _counts(search, rows)
    search.judge.left[-1] = search.judge.left[:-1].sum()

    def quality(tests: list[Test]) -> float:
        counts = _counts(search, rows_passing(search, rows, tests))
        return judged(counts, search.beam.labels, target, search.judge)[0]

    return max([[], *stems, *narrowed], key=quality)


def rows_passing(search: Search, rows: Ints, tests: list[Test]) -> Ints:
    for column, low, high, negated in tests:
        ranks = search.data.ranks[column, rows]
        inside = (low <= ranks) & (ranks <= high)
        rows = rows[~inside & (ranks != GAP) if negated else inside]
    return rows


def _more_tests(
    search: Search, given: Given, rows: Ints, target: int, stem: list[Test]
) -> list[Test]:
    entries, covered = search.beam.entries, rows_passing(search, rows, stem).copy()
    # The beam has a row of entries for each length, so fewer rows keep the whole rule in bounds.
    n_lengths = len(entries) - sum(given.size_of(column) for column, *_ in stem)
    if n_lengths <= 2 or not len(covered):
        return []
    shorter = search._replace(beam=search.beam._replace(entries=entries[:n_lengths]))
    tests = np.empty((n_lengths, 4), np.int32)
    n_tests, _ = next_rule(shorter, covered, target, tests)
    return list(map(tuple, tests[:n_tests].tolist()))


def _counts(search: Search, rows: Ints) -> Floats:
    weights = search.data.weights[rows] if len(search.data.weights) else None
    counts = np.bincount(search.histograms.labels[rows], weights, len(search.beam.labels))
    return counts.astype(np.float64)
