"""Known answers, lined up with a model's outputs so that its rules can be measured."""

from typing import Any

from ifthen.data.labels import labels_of
from ifthen.data.outliers import outliers_of
from ifthen.data.target import numbers_of, target_of, weights_of
from ifthen.messages import IfthenError, count
from ifthen.rules.model import Model
from ifthen.rules.statistics import Truth
from ifthen.rules.table import Floats, Table


def rows_with_truth(
    model: Model, table: Table, y: Any, sample_weight: Any = None
) -> tuple[Table, Truth, Floats]:
    """The rows whose answer is known, their answers and their weights."""
    truth: Truth
    if y is None and model.task != "anomaly":
        raise IfthenError("These rules are measured against the true answers; give y.")
    if model.picks_one:
        target = target_of(y)
        truth, rows = target.among(model.outputs), target.labelled_rows()
    elif model.task == "labels":
        labels = labels_of(y, known=model.outputs).among(model.outputs)
        truth, rows = labels.truth, labels.labelled_rows()
    else:
        is_anomaly, mark = model.task == "anomaly", model.record.outlier_class
        numbers = outliers_of(y, table.n_rows, mark) if is_anomaly else numbers_of(y)
        truth, rows = numbers.truth, numbers.labelled_rows()
    require_same_length(table, len(truth))
    weights = weights_of(sample_weight, table.n_rows)
    return table if len(rows) == len(truth) else table.take(rows), truth[rows], weights[rows]


def require_same_length(table: Table, n_answers: int) -> None:
    if table.n_rows != n_answers:
        raise IfthenError(f"X has {count(table.n_rows, 'row')}, but y has {n_answers:,}.")
