"""Measuring a finished model on a table that has the true answers in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ifthen.data.labels import Labels
from ifthen.data.labels.columns import labels_in
from ifthen.data.outliers import Outliers
from ifthen.data.overrides import Overrides
from ifthen.data.sources import Source
from ifthen.data.tables import conform_table
from ifthen.data.target import Numbers, Target, target_from
from ifthen.data.truth import rows_with_truth
from ifthen.data.typist import Typist
from ifthen.evaluation.alarms import alarm_quality_of, alarms_of, known_outliers
from ifthen.evaluation.checks import remark_on_gap_codes
from ifthen.evaluation.drift import remark_on_novelties
from ifthen.evaluation.labels import label_answers_of, label_quality_of
from ifthen.evaluation.residuals import number_quality_of, residuals_of
from ifthen.evaluation.targets import numbers_in
from ifthen.messages import IfthenError, find_name, name_key, option, remark
from ifthen.rules.metrics import answers_of, quality_of
from ifthen.rules.model import Label, Model
from ifthen.rules.quality import AnyQuality
from ifthen.rules.schema import Column
from ifthen.rules.statistics import measured
from ifthen.rules.table import Table

_METHOD = "the test table"


class Tested(NamedTuple):
    # With statistics from the test rows.
    model: Model
    quality: AnyQuality


def tested_on(
    model: Model,
    source: Source,
    overrides: Overrides,
    targets: Sequence[str] = (),
    confidence: Sequence[str] = (),
    positive: int | None = None,
) -> Tested:
    if model.task == "anomaly" and not confidence:
        return alarms_on(model, source, overrides, targets)
    table, given = rows_and_answers(model, source, overrides, targets, confidence)
    if isinstance(given, Labels):
        return _tested_on_labels(model, table, given)
    if isinstance(given, Numbers):
        return _tested_on_numbers(model, table, given)
    table, truth, weights = rows_with_truth(model, table, given)
    answers = answers_of(model, table, np.arange(table.n_rows), positive)
    quality = quality_of([answers], truth, len(model.outputs), _METHOD, positive)
    return Tested(measured(model, table, truth, weights), quality)


def rows_and_answers(
    model: Model,
    source: Source,
    overrides: Overrides,
    targets: Sequence[str] = (),
    confidence: Sequence[str] = (),
    outlier_class: Label | None = None,
) -> tuple[Table, Target | Numbers | Labels]:
    """The columns with the answers have the names that they had in training, unless given."""
    if model.task == "action":
        raise IfthenError("A policy is measured by the rewards that it earns, not on a table.")
    if model.task == "anomaly" and not confidence:
        return _rows_and_outliers(model, source, overrides, targets, outlier_class)
    targets = [find_name(name, source.names) for name in targets or _targets_of(model)]
    if model.task != "labels" and (len(targets) > 1 or confidence):
        raise IfthenError("These rules have one target, and no confidences.")
    if not confidence and _keys(model.confidence_columns) <= _keys(source.names):
        confidence = model.confidence_columns
    confidence = [find_name(name, source.names) for name in confidence]
    table = _inputs(model, source.without(*targets, *confidence), overrides)
    if model.task == "labels":
        labels = labels_in(source, overrides, targets, confidence, model.outputs)
        if len(targets) == len(model.outputs) > 1 and not _keys(targets) & _keys(model.outputs):
            # They are all under new names, so they go by their order.
            labels = replace(labels, form="positions")
        return table, labels
    (target,) = targets
    typist, position = Typist(source, overrides), source.names.index(target)
    if model.task == "number":
        return table, numbers_in(typist, position)
    # Classes that are text stay text, even if this batch has only those that look like numbers.
    if isinstance(model.outputs[0], str):
        column = Column(target, "category", exact_case=True)
        return table, target_from(column, typist.conform(position, column))
    return table, target_from(*typist.infer(position))


def alarms_on(
    model: Model,
    source: Source,
    overrides: Overrides,
    targets: Sequence[str] = (),
    outlier_class: Label | None = None,
) -> Tested:
    """Detectors are measured against known outliers only if the table has a column of them."""
    table, outliers = _rows_and_outliers(model, source, overrides, targets, outlier_class)
    rows = outliers.labelled_rows()
    table, outliers = table.take(rows), outliers.take(rows)
    alarms = alarms_of(model, table, np.arange(table.n_rows))
    quality = alarm_quality_of([alarms], outliers, _METHOD)
    return Tested(measured(model, table, outliers.truth, np.ones(table.n_rows)), quality)


def _rows_and_outliers(
    model: Model,
    source: Source,
    overrides: Overrides,
    targets: Sequence[str],
    outlier_class: Label | None,
) -> tuple[Table, Outliers]:
    if len(targets) > 1:
        raise IfthenError("Detectors take one column of known outliers.")
    if not source.n_rows:
        raise IfthenError("The table has no rows.")
    if not targets and model.target and _keys([model.target]) <= _keys(source.names):
        targets = [model.target]
    targets = [find_name(name, source.names) for name in targets]
    outliers = known_outliers(source, overrides, targets, outlier_class, model.record.outlier_class)
    if leaked := [column.name for column in model.tested_columns() if column.name in targets]:
        remark(
            f"The detectors test {leaked[0]!r} itself, so these figures mean little; learn them "
            f"again with {option('target', leaked[0])}."
        )
    # A column that training was given, if only to ignore it, keeps the others in their places.
    extra = [name for name in targets if name not in model.schema.inputs]
    return _inputs(model, source.without(*extra), overrides), outliers


def _inputs(model: Model, source: Source, overrides: Overrides) -> Table:
    table = conform_table(source, model.schema, model.tested_columns(), overrides)
    remark_on_novelties(model, table)
    return table


def _tested_on_numbers(model: Model, table: Table, numbers: Numbers) -> Tested:
    rows = numbers.labelled_rows()
    table, numbers = table.take(rows), numbers.take(rows)
    # A few gap codes among the answers would outweigh every real error.
    remark_on_gap_codes({numbers.name or "": numbers.values})
    residuals = residuals_of(model, table, np.arange(table.n_rows), numbers.values)
    quality = number_quality_of([residuals], numbers.values, _METHOD)
    return Tested(measured(model, table, numbers.truth, np.ones(table.n_rows)), quality)


def _tested_on_labels(model: Model, table: Table, labels: Labels) -> Tested:
    rows = labels.labelled_rows()
    table, labels = table.take(rows), labels.among(model.outputs).take(rows)
    answers = label_answers_of(model, table, np.arange(table.n_rows), labels.truth)
    quality = label_quality_of([answers], labels, _METHOD)
    return Tested(measured(model, table, labels.truth, np.ones(table.n_rows)), quality)


def _targets_of(model: Model) -> list[str]:
    if model.target is not None:
        return [model.target]
    if model.task == "labels" and all(isinstance(label, str) for label in model.outputs):
        return list(map(str, model.outputs))
    raise IfthenError(
        f"The model does not know its target's name; give it with {option('target')}."
    )


def _keys(names: Sequence[object]) -> set[str]:
    return {name_key(str(name)) for name in names}
