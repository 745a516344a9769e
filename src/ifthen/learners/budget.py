"""Cutting a list of rules down to `max_rules`."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ifthen.learners.training import ClassTraining
from ifthen.rules.matching import meeting
from ifthen.rules.model import Rule
from ifthen.search import bitsets


def best_within(
    rules: Sequence[Rule], training: ClassTraining, most: int, n_fixed: int = 0
) -> list[Rule]:
    """Pick, one at a time, the rule that makes the list most accurate; the order is kept.

    Taking the first few instead could spend the whole budget on the rarest classes. A picked
    rule and the default each predict the commonest class of the rows that they take. The first
    `n_fixed` are picked whatever they add.
    """
    labels = training.target.codes
    weights = training.weights * training.class_weights[labels]
    weigh = partial(
        bitsets.weights_within, weights=weights[:0] if (weights == 1).all() else weights
    )
    rows_of = np.array([bitsets.pack(labels == c) for c in range(len(training.class_counts))])
    # For each rule, the rows that it would take, given the picked rules before it.
    takes = np.array([bitsets.pack(meeting(training.table, r.conditions)) for r in rules])
    # The rows that are left to the default, and those that picked rules get right.
    left, right = np.bitwise_or.reduce(rows_of), np.zeros_like(rows_of[0])
    picked = np.zeros(len(rules), np.bool_)
    for n_picked in range(most):
        taken, by_default = weigh(takes, rows_of), weigh(left[None], rows_of)
        still_by_default = (by_default - weigh(takes, rows_of & left)).max(axis=1)
        lost = weigh(takes, right[None])[:, 0] + by_default.max() - still_by_default
        gains = np.where(picked, 0, taken.max(axis=1) - lost)
        best = n_picked if n_picked < n_fixed else int(gains.argmax())
        if gains[best] <= 1e-9 and n_picked >= n_fixed:
            break
        picked[best] = True
        left = left & ~takes[best]
        right = right & ~takes[best] | takes[best] & rows_of[taken[best].argmax()]
        takes[best + 1 :] &= ~takes[best]
    return [rule for rule, keep in zip(rules, picked, strict=True) if keep]
