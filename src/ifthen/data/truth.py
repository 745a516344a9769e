"""Known answers, lined up with a model's outputs so that its rules can be measured."""

from typing import Any

import numpy as np

from ifthen.data.target import target_of, weights_of
from ifthen.messages import IfthenError, count, remark
from ifthen.rules.model import Model
from ifthen.rules.statistics import Truth
from ifthen.rules.table import Floats, Table


def rows_with_truth(
    model: Model, table: Table, y: Any, sample_weight: Any = None
) -> tuple[Table, Truth, Floats]:
    """The rows whose answer is known, their answers and their weights."""
    truth: Truth
    if model.picks_one:
        target = target_of(y)
        truth, rows = target.among(model.outputs), target.labelled_rows()
    else:
        truth = _matrix(model, y)
        rows = np.flatnonzero(~np.isnan(truth).any(axis=1))
        if skipped := len(truth) - len(rows):
            remark(f"Skipped {count(skipped, 'row')} with no value for the target.")
    require_same_length(table, len(truth))
    weights = weights_of(sample_weight, table.n_rows)
    return table if len(rows) == len(truth) else table.take(rows), truth[rows], weights[rows]


def require_same_length(table: Table, n_answers: int) -> None:
    if table.n_rows != n_answers:
        raise IfthenError(f"X has {count(table.n_rows, 'row')}, but y has {n_answers:,}.")


def _matrix(model: Model, y: Any) -> Floats:
    if set(model.outputs) <= set(getattr(y, "columns", ())):
        y = y[list(model.outputs)]
    matrix = np.asarray(y, dtype=np.float64).reshape(len(y), -1)
    if matrix.shape[1] != len(model.outputs):
        raise IfthenError(f"y should have {count(len(model.outputs), 'column')}.")
    return matrix
