"""How new rows differ from those that a model was learned from."""

from ifthen.messages import count, listing, remark
from ifthen.rules.model import Model
from ifthen.rules.schema import Column, category_key
from ifthen.rules.table import Coded, Table, Values, gaps


def remark_on_novelties(model: Model, table: Table) -> None:
    for column in model.tested_columns():
        values = table.values[column.name]
        remark_on_column(model, column, values, int(gaps(values).sum()))


def remark_on_column(model: Model, column: Column, values: Values | None, n_gaps: int) -> None:
    if isinstance(values, Coded) and column.categories:
        _remark_on_unseen(column, values)
    if column.complete and n_gaps:
        effect = "that may raise the alarm" if model.task == "anomaly" else "a test on a gap fails"
        remark(
            f"Column {column.name!r} has {count(n_gaps, 'gap')}, and had none in training; "
            f"{effect}."
        )


def _remark_on_unseen(column: Column, coded: Coded) -> None:
    seen = {category_key(value, column.exact_case) for value in column.categories}
    unseen = {
        value: uses
        for value, uses in zip(coded.values, coded.counts().tolist(), strict=True)
        if uses and category_key(value, column.exact_case) not in seen
    }
    if unseen:
        commonest = sorted(unseen, key=unseen.__getitem__, reverse=True)
        remark(
            f"Column {column.name!r} has {count(sum(unseen.values()), 'row')} with a category "
            f"unseen in training: {listing(commonest, 3)}."
        )
