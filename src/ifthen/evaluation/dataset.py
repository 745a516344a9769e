"""A table parted by the roles of its columns: inputs, target, and what decides the folds."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifthen.data.labels import Labels
from ifthen.data.labels.columns import labels_in
from ifthen.data.labels.confidences import likely_columns
from ifthen.data.overrides import Names, Overrides, find_names
from ifthen.data.sources import Source
from ifthen.data.tables import infer_table, remark_on_set_aside, require_a_column
from ifthen.data.target import Numbers, Target
from ifthen.data.typist import Typist
from ifthen.evaluation.alarms import known_outliers
from ifthen.evaluation.targets import target_to_learn
from ifthen.messages import IfthenError, find_name, listing, option, remark
from ifthen.rules.model import Label, Task
from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Floats, Indices, Table, Values, gaps


@dataclass(frozen=True)
class Dataset:
    table: Table
    target: Target | Numbers | Labels
    groups: Indices | None
    times: Floats | None
    # Where these rows are in the table that was given.
    rows: Indices


def dataset_of(
    source: Source,
    overrides: Overrides,
    targets: Sequence[str],
    task: Task,
    *,
    confidence: Sequence[str],
    ignore: Names,
    keep: Names,
    group: str | None,
    time: str | None,
    positive: Label | None = None,
) -> Dataset:
    """The rows that have an answer."""
    group, time = (name and find_name(name, source.names) for name in (group, time))
    if not source.n_rows:
        raise IfthenError("The table has no rows.")
    typist, kept = Typist(source, overrides), find_names(keep, source.names)
    roles = {name: typist.infer(source.names.index(name)) for name in (group, time) if name}
    ignored = (find_names(ignore, source.names) | (roles.keys() - kept)) - {*targets, *confidence}
    inputs = source.without(*targets, *confidence)
    answers: Target | Numbers | Labels
    if task == "labels":
        answers = labels_in(source, overrides, targets, confidence)
        ignored |= _unnamed_confidences(inputs.without(*ignored, *kept), answers)
    elif task == "anomaly":
        answers = known_outliers(source, overrides, targets, positive)
    else:
        answers = target_to_learn(typist, source.names.index(targets[0]), task)
    table = inputs_of(inputs, overrides, ignored, kept)
    rows = answers.labelled_rows()
    if len(rows) < table.n_rows:
        table = table.take(rows)
    groups = _groups(roles[group][1][rows]) if group else None
    times = _times(roles[time][0], roles[time][1][rows]) if time else None
    return Dataset(table, answers.take(rows), groups, times, rows)


def inputs_of(source: Source, overrides: Overrides, ignored: Set[str], kept: Set[str]) -> Table:
    table = infer_table(source, overrides, ignored, screened=set(source.names) - kept)
    remark_on_set_aside(table, f"{option('keep')} names one to use")
    require_a_column(table)
    return table


def _unnamed_confidences(inputs: Source, labels: Labels) -> set[str]:
    """A label's confidence gives the label away."""
    if found := likely_columns(inputs.names, labels.outputs):
        remark(
            f"Set aside {listing(found, 3)}, as the labels' confidences; {option('confidence')} "
            f"learns them, and {option('keep')} names one to use as an input."
        )
    return set(found)


def _groups(values: Values) -> Indices:
    """A row without a group is a group of its own."""
    keys = values.codes if isinstance(values, Coded) else values
    groups, alone = np.empty(len(keys), np.intp), gaps(values)
    groups[~alone], distinct = pd.factorize(keys[~alone])
    groups[alone] = len(distinct) + np.arange(alone.sum())
    return groups


def _times(column: Column, values: Values) -> Floats:
    if isinstance(values, Coded):
        raise IfthenError(f"{option('time', column.name)} needs a column of dates or numbers.")
    return values
