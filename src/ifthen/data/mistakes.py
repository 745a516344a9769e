"""Slips in written rules that show only beside data: a misspelt column, or a misspelt category."""

from collections.abc import Iterator, Sequence
from typing import Any

from ifthen.data.overrides import Overrides
from ifthen.data.sources import Source, source_of
from ifthen.data.tables import column_positions, conform_table
from ifthen.messages import IfthenError, nearest_name, remark, suggestion
from ifthen.rules.conditions import Category, Test, tests_in
from ifthen.rules.model import Model
from ifthen.rules.schema import Column, category_key
from ifthen.rules.table import Coded, Table

# So many rows would show most real categories.
_MANY_ROWS = 100


def checked_table(model: Model, data: Any, lines: Sequence[int] = ()) -> Table:
    """The columns that the rules test. `lines` has the line on which each rule was written."""
    if isinstance(data, Table):
        return data
    source = source_of(data)
    _require_columns(model, source, lines)
    table = conform_table(source, model.schema, model.tested_columns())
    remark_on_categories(model, table, lines)
    return table


def check_source(model: Model, source: Source, overrides: Overrides, lines: Sequence[int]) -> None:
    """The same checks, for a table that will be read later."""
    _require_columns(model, source, lines)
    found = column_positions(source, unseen := _never_seen(model))
    if found and len(found) == len(unseen) and not source.is_numbered:
        remark_on_categories(model, conform_table(source, model.schema, unseen, overrides), lines)


def rule_name(number: int, lines: Sequence[int]) -> str:
    return f"Rule {number}" + (f" (line {lines[number - 1]})" if lines else "")


def remark_on_categories(
    model: Model, table: Table, lines: Sequence[int], is_whole: bool = False
) -> None:
    """Unless the table `is_whole`, it is a batch, which may lack a category by chance."""
    for column in _never_seen(model) if is_whole or table.n_rows > 1 else ():
        present = categories_in(table.values[column.name])
        keys = {category_key(value, column.exact_case) for value in present}
        named = _named_categories(model, column)
        for value, number in named.items():
            if category_key(value, column.exact_case) in keys:
                continue
            nearest = nearest_name(value, present)
            if is_whole or (nearest and (nearest not in named or table.n_rows >= _MANY_ROWS)):
                remark(
                    f"{rule_name(number, lines)} tests {column.name!r} for {value!r}, which no "
                    f"row has; {suggestion(value, present)}"
                )


def categories_in(values: Any) -> tuple[str, ...]:
    if not isinstance(values, Coded):
        return ()
    return tuple(value for value, uses in zip(values.values, values.counts(), strict=True) if uses)


def _require_columns(model: Model, source: Source, lines: Sequence[int]) -> None:
    """A column that training saw is no slip, and columns without names go by position."""
    written = [c for c in model.tested_columns() if c.name not in model.schema.inputs]
    absent = {column.name for column in written} - column_positions(source, written).keys()
    for number, test in _numbered_tests(model) if absent else ():
        if test.column in absent:
            raise IfthenError(
                f"{rule_name(number, lines)} tests {test.column!r}, which the data does not have; "
                f"{suggestion(test.column, source.names)}"
            )


def _never_seen(model: Model) -> list[Column]:
    return [c for c in model.tested_columns() if c.kind == "category" and not c.categories]


def _named_categories(model: Model, column: Column) -> dict[str, int]:
    """Each with the first rule that names it."""
    named: dict[str, int] = {}
    for number, test in _numbered_tests(model):
        if isinstance(test, Category) and test.column == column.name:
            for value in test.values:
                named.setdefault(value, number)
    return named


def _numbered_tests(model: Model) -> Iterator[tuple[int, Test]]:
    for number, rule in enumerate(model.rules, 1):
        yield from ((number, test) for test in tests_in(rule.conditions))
