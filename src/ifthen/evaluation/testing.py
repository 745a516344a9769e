"""Measuring a finished model on a table that has the true answers in it."""

from typing import NamedTuple

import numpy as np

from ifthen.data.overrides import Overrides
from ifthen.data.sources import Source
from ifthen.data.tables import conform_table
from ifthen.data.target import Numbers, target_from
from ifthen.data.truth import rows_with_truth
from ifthen.data.typist import Typist
from ifthen.evaluation.checks import remark_on_gap_codes
from ifthen.evaluation.drift import remark_on_novelties
from ifthen.evaluation.residuals import number_quality_of, residuals_of
from ifthen.evaluation.targets import numbers_in
from ifthen.messages import IfthenError, find_name
from ifthen.rules.metrics import answers_of, quality_of
from ifthen.rules.model import Model
from ifthen.rules.quality import NumberQuality, Quality
from ifthen.rules.schema import Column
from ifthen.rules.statistics import measured
from ifthen.rules.table import Table

_METHOD = "the test table"


class Tested(NamedTuple):
    # With statistics from the test rows.
    model: Model
    quality: Quality | NumberQuality


def tested_on(
    model: Model, source: Source, overrides: Overrides, target: str, positive: int | None
) -> Tested:
    if model.task == "action":
        raise IfthenError("A policy is measured by the rewards that it earns, not on a table.")
    if model.task == "labels":
        raise IfthenError("Rules for several labels are measured with RuleSet.evaluate, in Python.")
    target = find_name(target, source.names)
    table = conform_table(source.without(target), model.schema, model.tested_columns(), overrides)
    remark_on_novelties(model, table)
    typist, position = Typist(source, overrides), source.names.index(target)
    if model.task == "number":
        return _tested_on_numbers(model, table, numbers_in(typist, position))
    # Classes that are text stay text, even if this batch has only those that look like numbers.
    if isinstance(model.outputs[0], str):
        column = Column(target, "category", exact_case=True)
        classes = target_from(column, typist.conform(position, column))
    else:
        classes = target_from(*typist.infer(position))
    table, truth, weights = rows_with_truth(model, table, classes)
    answers = answers_of(model, table, np.arange(table.n_rows), positive)
    quality = quality_of([answers], truth, len(model.outputs), _METHOD, positive)
    return Tested(measured(model, table, truth, weights), quality)


def _tested_on_numbers(model: Model, table: Table, numbers: Numbers) -> Tested:
    rows = numbers.labelled_rows()
    table, numbers = table.take(rows), numbers.take(rows)
    # A few gap codes among the answers would outweigh every real error.
    remark_on_gap_codes({numbers.name or "": numbers.values})
    residuals = residuals_of(model, table, np.arange(table.n_rows), numbers.values)
    quality = number_quality_of([residuals], numbers.values, _METHOD)
    return Tested(measured(model, table, numbers.truth, np.ones(table.n_rows)), quality)
