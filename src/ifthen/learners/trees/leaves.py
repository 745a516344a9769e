"""What a tree's leaves predict."""

import numpy as np

from ifthen.data.labels.matrix import sets_in
from ifthen.learners.trees.grown import Grown
from ifthen.rules.decimals import smoothed_shares
from ifthen.rules.model import Outcome
from ifthen.rules.table import Floats


def leaf_outcomes(counts: Floats, n_classes: int) -> list[Outcome]:
    """From the class weights of training, where a row with a gap is shared among the branches.

    Counting the rows that a leaf finally takes would let the gaps outvote its complete rows.
    """
    # Sums of fractional rows are not exact, and noise must not decide a tie.
    padded = np.pad(counts.round(6), [(0, 0), (0, n_classes - counts.shape[1])])
    rows = list(map(tuple, padded.tolist()))
    outcomes = {each: smoothed_shares(each) for each in set(rows)}
    return [outcomes[each] for each in rows]


def with_label_sets(nodes: list[Grown], counts: Floats) -> tuple[list[Grown], Floats]:
    """The sets that nodes would give as leaves become their classes; also each's errors by set."""
    having, weights = counts[:, :-1], counts[:, -1:]
    members, codes = sets_in(2 * having.round(6) > weights.round(6))
    errors = (having @ ~members.T + (weights - having) @ members.T).round(6)
    return [n._replace(label=code) for n, code in zip(nodes, codes.tolist(), strict=True)], errors
