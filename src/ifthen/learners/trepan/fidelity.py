"""Measuring a tree on the rows that were held out."""

import numpy as np

from ifthen.data.target import Target
from ifthen.messages import IfthenError, listing, remark
from ifthen.rules.metrics import answers_of, quality_of
from ifthen.rules.model import Model
from ifthen.rules.quality import Accuracies, Fidelity
from ifthen.rules.table import Indices, Table
from ifthen.rules.uncertainty import wilson_interval


def fidelity_of(
    model: Model, table: Table, answers: Target, cases: Indices, truth: Target | None
) -> Fidelity:
    """Rows of one case are one piece of evidence."""
    predictions = answers_of(model, table, np.arange(len(table)), None)
    oracle = answers.among(model.outputs)
    quality = quality_of([predictions], oracle, len(model.outputs), "", groups=cases)
    # Kish's effective size, which is never more than the number of cases.
    n_effective = len(cases) ** 2 / float(np.square(np.bincount(cases)).sum())
    return Fidelity(
        quality.rows,
        quality.accuracy,
        wilson_interval(quality.accuracy, n_effective),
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
