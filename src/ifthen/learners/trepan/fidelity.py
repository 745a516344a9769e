"""Holding real rows out, and measuring a tree on them."""

import numpy as np

from ifthen.data.target import Target
from ifthen.messages import IfthenError, listing, remark
from ifthen.rules.metrics import answers_of, quality_of
from ifthen.rules.model import Model
from ifthen.rules.quality import Accuracies, Fidelity
from ifthen.rules.table import Indices, Mask, Table

# Fewer rows than this would show nothing, and the tree would miss them.
_FEWEST_HELD_OUT = 5


def held_out_rows(labels: Indices, share: float, random: np.random.Generator) -> Mask:
    """That share of each class, rounded so that the tree sees every class."""
    held_out = np.zeros(len(labels), np.bool_)
    for label in np.unique(labels):
        rows = random.permutation(np.flatnonzero(labels == label))
        held_out[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return held_out if held_out.sum() >= _FEWEST_HELD_OUT else np.zeros_like(held_out)


def fidelity_of(model: Model, table: Table, answers: Target, truth: Target | None) -> Fidelity:
    predictions = answers_of(model, table, np.arange(len(table)), None)
    oracle = answers.among(model.outputs)
    quality = quality_of([predictions], oracle, len(model.outputs), "")
    return Fidelity(
        quality.rows,
        quality.accuracy,
        quality.interval,
        quality.baseline,
        quality.against_baseline,
        quality.classes,
        None if truth is None else _accuracies(model, truth, oracle, predictions.predicted),
    )


def _accuracies(model: Model, truth: Target, oracle: Indices, tree: Indices) -> Accuracies | None:
    try:
        actual = truth.among(model.outputs)
    except IfthenError:
        remark(
            f"The black box answers {listing(model.outputs)}, but the true labels are "
            f"{listing(truth.classes)}, so accuracy is not measured."
        )
        return None
    known = actual >= 0
    if not known.any():
        return None
    return Accuracies(
        int(known.sum()), *(float((each == actual)[known].mean()) for each in (oracle, tree))
    )
