"""Cutting a list of rules down to `max_rules`."""

from collections.abc import Sequence

import numpy as np

from ifthen.learners.training import ClassTraining
from ifthen.rules.matching import chunks
from ifthen.rules.model import Rule
from ifthen.rules.table import Floats
from ifthen.search import bitsets
from ifthen.search.bitsets import Bits


def best_within(rules: Sequence[Rule], training: ClassTraining, most: int) -> list[Rule]:
    """Pick, one at a time, the rule that makes the list most accurate; the order is kept.

    Taking the first few instead could spend the whole budget on the rarest classes.
    """
    labels, parts = training.target.codes, list(chunks(training.table))
    weights = training.weights * training.class_weights[labels]
    rows_of = np.array([bitsets.pack(labels == c) for c in range(len(training.class_counts))])
    # For each rule, the rows that it would take, given the picked rules before it.
    takes = np.array([bitsets.pack(np.concatenate([p.fits(r) for p in parts])) for r in rules])
    own_class = rows_of[[np.argmax(np.array(rule.outcome)) for rule in rules]]
    right = rows_of[np.argmax(training.class_counts * training.class_weights)]
    picked = np.zeros(len(rules), np.bool_)
    for _ in range(most):
        gains = _weigh(takes, own_class & ~right, weights) - _weigh(
            takes, right & ~own_class, weights
        )
        best = int(np.where(picked, -np.inf, gains).argmax())
        if gains[best] <= 0:
            break
        picked[best] = True
        right = right & ~takes[best] | takes[best] & own_class[best]
        takes[best + 1 :] &= ~takes[best]
    return [rule for rule, keep in zip(rules, picked, strict=True) if keep]


def _weigh(covers: Bits, within: Bits, weights: Floats) -> Floats:
    every_row = bitsets.pack(np.ones(len(weights), np.bool_))
    counts, words = np.empty((len(covers), 1)), np.empty(len(every_row), np.int32)
    bitsets.tally(covers & within, every_row[None], weights, False, words, counts)
    return counts[:, 0]
