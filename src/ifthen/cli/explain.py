"""`ifthen explain`."""

from dataclasses import asdict
from typing import Annotated

import typer

import ifthen
from ifthen.cli import options, terminal
from ifthen.messages import IfthenError, count


def explain(
    context: typer.Context,
    model: options.ModelFile,
    data: options.DataFile,
    row: Annotated[
        int | None, options.optional("N", "The row, counted from 1 below the header.")
    ] = None,
    fixed: Annotated[
        list[str] | None, options.repeatable("COLUMN", "Suggest no change to this column.")
    ] = None,
    missing: options.Missing = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    skip: options.Skip = None,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Say why one row has its prediction, and what would change it."""
    import numpy as np

    from ifthen.cli import inputs
    from ifthen.data.tables import conform_table
    from ifthen.evaluation.drift import remark_on_novelties
    from ifthen.formats.row_reasons import row_explanation

    rules = ifthen.load(model)
    with terminal.working(f"Reading {data.name!r}"):
        _, source, overrides = inputs.read_for(rules.model, data, context.params, rules.lines)
        row = _row_number(row, source.n_rows)
        # The whole column shows how its numbers and dates are spelt.
        table = conform_table(source, rules.schema, rules.model.tested_columns(), overrides)
        own = table.take(np.array([row - 1]))
        remark_on_novelties(rules.model, own)
        fixed = inputs.column_list(fixed, source.names)
        found = row_explanation(rules.model, own, fixed, source.names)
    if as_json:
        result = {"row": row, **asdict(found), "text": str(found)}
        if found.alternative:
            result["alternative"] = {"rule": found.alternative.rule, **asdict(found.alternative)}
        terminal.print_json(result)
        return
    print(f"Row {row:,} of {source.n_rows:,}.")
    for sentence in found.sentences():
        print(terminal.wrapped(sentence, "    " * sentence.startswith(" ")))


def _row_number(given: int | None, n_rows: int) -> int:
    if not n_rows:
        raise IfthenError("The table has no rows.")
    if given is None and n_rows > 1:
        raise IfthenError(f"The table has {n_rows:,} rows; choose one with --row.")
    if given is not None and not 1 <= given <= n_rows:
        raise IfthenError(f"There is no row {given}; the table has {count(n_rows, 'row')}, from 1.")
    return given or 1
