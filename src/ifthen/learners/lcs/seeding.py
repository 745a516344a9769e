"""An expert's rules in a classifier system: among the first population, and in the final choice."""

import numpy as np

from ifthen.learners.lcs.lesson import Lesson
from ifthen.learners.lcs.pool import Pool
from ifthen.learners.lcs.population import RULE, Records
from ifthen.learners.steering.steer import Conditions, Steer
from ifthen.rules.conditions import AtLeast, Interval
from ifthen.rules.matching import meeting
from ifthen.rules.table import Mask
from ifthen.search.bitsets import Ints, pack


def seeds(steer: Steer, lesson: Lesson, longest: int) -> tuple[Records, Ints]:
    """The open rules, as nearly as bins can say them, for evolution to work on."""
    each = ((rule, _on_grid(rule.conditions, steer, lesson)[:longest]) for rule in steer.open)
    found = list({(steer.class_of(rule), tests): None for rule, tests in each if tests})
    records, every = np.zeros(len(found), RULE), np.zeros((len(found), longest, 3), np.int32)
    for at, (action, tests) in enumerate(found):
        records[at]["action"], records[at]["length"] = action, len(tests)
        every[at, : len(tests)] = tests
    records["numerosity"] = records["niche"] = 1
    return records, every


def _on_grid(conditions: Conditions, steer: Steer, lesson: Lesson) -> tuple[tuple[int, ...], ...]:
    """A test is a run of bins or one category, so a set gives way to its commonest value."""
    tests: list[tuple[int, ...]] = []
    for condition in conditions:
        if isinstance(condition, AtLeast):
            continue
        column = lesson.grid.names.index(condition.column)
        bins = lesson.rows[_rows((condition,), steer, lesson), column]
        bins = bins[bins > 0]
        if len(bins) and isinstance(condition, Interval):
            tests.append((column, int(bins.min()), int(bins.max())))
        elif len(bins) and not lesson.grid.ordered[column]:
            tests.append((column, *[int(np.bincount(bins).argmax())] * 2))
    # A run of all the bins has no threshold to print.
    return tuple(sorted(t for t in tests if t[1:] != (1, lesson.grid.n_bins[t[0]])))


def with_given(pool: Pool, steer: Steer, lesson: Lesson) -> Pool:
    """With the expert's rules as written, at slots from -1 down. A fixed rule has no size."""
    rules = [*steer.fixed, *steer.open]
    if not rules:
        return pool
    covers = [pack(_rows(rule.conditions, steer, lesson)[: len(pool.weights)]) for rule in rules]
    sizes = [0] * len(steer.fixed) + [rule.size for rule in steer.open]
    return Pool(
        np.r_[-1 - np.arange(len(rules)), pool.slots],
        np.concatenate([np.zeros(len(rules), pool.records.dtype), pool.records]),
        [np.zeros((0, 3), np.int32)] * len(rules) + pool.tests,
        np.r_[sizes, pool.sizes],
        np.vstack([covers, pool.covers]),
        pool.targets,
        pool.weights,
    )


def _rows(conditions: Conditions, steer: Steer, lesson: Lesson) -> Mask:
    return meeting(steer.repeated[0], conditions)[lesson.order]
