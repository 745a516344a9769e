"""What goes into a model beside its rules: the schema, the totals, and how it was made."""

from collections.abc import Collection, Sequence, Set
from typing import Any

import numpy as np
from msgspec.structs import replace

from ifthen.data.raw import as_text
from ifthen.learners.training import Training
from ifthen.rules.conditions import tests_in
from ifthen.rules.model import Block, Link, Model, Outcome, Record
from ifthen.rules.schema import Column
from ifthen.rules.statistics import totals_of
from ifthen.rules.table import Coded, Values, gaps
from ifthen.ruleset import RuleSet
from ifthen.version import VERSION


def finished_model(
    blocks: Sequence[Block],
    training: Training[Any],
    record: Record,
    link: Link = "none",
    cutoffs: Outcome = (),
) -> Model:
    table, target = training.table, training.target
    tested = {test.column for b in blocks for rule in b.rules for test in tests_in(rule.conditions)}
    # The values of columns that no rule tests are nobody's business.
    columns = tuple(
        _as_seen(column, table.values[column.name]) if column.name in tested else column
        for column in table.schema.columns
    )
    schema = replace(table.schema, columns=columns)
    totals = totals_of(target.truth, training.weights, len(target.outputs))
    return Model(
        schema,
        target.task,
        target.name,
        target.outputs,
        tuple(blocks),
        link,
        cutoffs,
        training=totals,
        record=record,
        confidence_columns=getattr(target, "confidence_columns", ()),
    )


def record_of(estimator: Any, seed: int) -> Record:
    names = sorted(estimator._settings.keys() - {"random_state", "verbose", "n_jobs"})
    settings = {name: _plain(getattr(estimator, name)) for name in names}
    return Record(type(estimator).__name__, settings, seed, VERSION)


def _as_seen(column: Column, values: Values) -> Column:
    if not isinstance(values, Coded):
        return replace(column, complete=not gaps(values).any())
    uses = values.counts().tolist()
    seen = tuple(value for value, used in zip(values.values, uses, strict=True) if used)
    return replace(column, categories=seen, complete=sum(uses) == len(values.codes))


def _plain(value: Any) -> Any:
    """The value as JSON would give it back."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, RuleSet):
        return str(value)
    if hasattr(value, "_settings"):
        return {"learner": type(value).__name__, **record_of(value, 0).settings}
    if hasattr(value, "items"):
        return {as_text(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Collection) and not isinstance(value, str):
        return sorted(map(str, value)) if isinstance(value, Set) else list(map(_plain, value))
    return value
