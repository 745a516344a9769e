"""A model's answers on a table, beside the true ones if the table has them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifthen.data.labels import Labels
from ifthen.data.outliers import Outliers, class_named, outliers_of
from ifthen.data.overrides import Overrides
from ifthen.data.sources import Source
from ifthen.data.tables import conform_table
from ifthen.data.target import target_of
from ifthen.data.truth import rows_with_truth
from ifthen.evaluation.alarms import Alarms, alarm_quality_of
from ifthen.evaluation.drift import remark_on_novelties
from ifthen.evaluation.labels import label_answers_of, label_quality_of
from ifthen.evaluation.rare import require_no_class
from ifthen.evaluation.residuals import number_quality_of, residuals_of
from ifthen.evaluation.testing import rows_and_answers
from ifthen.messages import IfthenError, name_key, option, remark
from ifthen.plots.chances import LEAST_ROWS, position_of
from ifthen.rules import scoring
from ifthen.rules.metrics import Answers, quality_of
from ifthen.rules.model import Label, Model
from ifthen.rules.quality import AnyQuality, Quality
from ifthen.rules.statistics import Truth, measured
from ifthen.rules.table import Indices, Table

_METHOD = "this table"


@dataclass(frozen=True)
class Evidence:
    # As it was given, and with statistics from the table.
    model: Model
    measured: Model
    # Without any rows whose answer is a gap; `rows` are the positions of the others.
    table: Table
    rows: Indices
    n_skipped: int
    # Without answers, no row has any class or label.
    truth: Truth
    has_answers: bool
    scores: scoring.Scores
    decided: NDArray[Any]
    # The class that matters most.
    positive: int | None


def evidence_of(
    model: Model,
    source: Source,
    y: Any,
    overrides: Overrides,
    targets: Sequence[str] = (),
    positive: Label | None = None,
) -> Evidence:
    """Without y, the answers are in the columns `targets`, or in those that training had."""
    if not source.n_rows:
        raise IfthenError("The table has no rows.")
    if model.task == "action" and (y is not None or targets):
        raise IfthenError("A policy has no true answers; leave them out.")
    if y is None and (targets or _holds_answers(model, source)):
        table, y = rows_and_answers(model, source, overrides, targets, outlier_class=positive)
    else:
        table = conform_table(source, model.schema, model.tested_columns(), overrides)
        remark_on_novelties(model, table)
        y = _answers_beside(model, table, y, positive)
    table, truth, rows = _answered(model, table, y)
    scores = scoring.score(model, table)
    return Evidence(
        model,
        measured(model, table, truth, np.ones(len(rows))),
        table,
        rows,
        source.n_rows - len(rows),
        truth,
        y is not None,
        scores,
        scores.per_row(scoring.decide(model, scores)),
        _watched(model, positive),
    )


def quality_on(seen: Evidence) -> AnyQuality | None:
    model, truth, rows = seen.model, seen.truth, np.arange(seen.table.n_rows)
    if model.task == "anomaly":
        alarms = Alarms(rows, seen.decided, scoring.totals(model, seen.scores))
        return alarm_quality_of([alarms], Outliers(None, truth.ravel()), _METHOD)
    if not seen.has_answers:
        return None
    if model.task == "number":
        if len(rows) < LEAST_ROWS:
            return None
        residuals = residuals_of(model, seen.table, rows, truth.ravel())
        return number_quality_of([residuals], truth.ravel(), _METHOD)
    if model.task == "labels":
        labels = Labels(model.outputs, truth, np.ones(len(rows), np.bool_), "columns")
        return label_quality_of([label_answers_of(model, seen.table, rows, truth)], labels, _METHOD)
    chance = scoring.probabilities(model, seen.scores)[:, seen.positive or 0]
    answers = Answers(rows, seen.decided, chance)
    return quality_of([answers], truth, len(model.outputs), _METHOD, seen.positive)


def _holds_answers(model: Model, source: Source) -> bool:
    """Whether the table has the columns in which training had them."""
    names = list(map(str, model.outputs)) if model.task == "labels" else []
    keys = set(map(name_key, names if model.target is None else [model.target]))
    return bool(keys) and keys <= set(map(name_key, source.names)) and model.task != "action"


def _answers_beside(model: Model, table: Table, y: Any, positive: Label | None) -> Any:
    """Those that were given apart from the table, if any."""
    if y is None and model.task not in ("anomaly", "action"):
        remark(
            "The table has no true answers, so the report cannot measure quality; "
            f"{option('target')} names their column."
        )
    if model.task != "anomaly" or positive is None:
        return y
    if y is None:
        raise IfthenError(f"{option('positive', positive)} names a class, but there is no target.")
    return outliers_of(y, table.n_rows, class_named(target_of(y), positive))


def _answered(model: Model, table: Table, y: Any) -> tuple[Table, Truth, Indices]:
    every, n_outputs = np.arange(table.n_rows), len(model.outputs)
    if y is None and model.picks_one:
        return table, np.full(table.n_rows, n_outputs), every
    if y is None:
        return table, np.zeros((table.n_rows, n_outputs), np.bool_), every
    # Weights come back for the rows that are kept, so they can carry the rows' numbers.
    table, truth, numbers = rows_with_truth(model, table, y, every + 1.0)
    return table, truth, numbers.astype(np.intp) - 1


def _watched(model: Model, named: Label | None) -> int | None:
    held_out = model.record.held_out
    if model.task == "number":
        require_no_class(named, model.task)
    if named is None and isinstance(held_out, Quality) and held_out.rare:
        return held_out.rare.positive
    return position_of(model, named) if model.has_probabilities else None
