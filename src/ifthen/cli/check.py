"""`ifthen check`."""

from pathlib import Path
from typing import Annotated

import typer

import ifthen
from ifthen.cli import options, terminal


def check(
    context: typer.Context,
    model: options.ModelFile,
    data: Annotated[
        Path | None, typer.Argument(metavar="[DATA]", help="A table to check them on as well.")
    ] = None,
    limit: Annotated[
        int | None, options.optional("STEPS", "For the logic of each block; by default 2 million.")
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
    """Find overlaps, holes, conflicts, duplicates and rules that can never fire."""
    from ifthen.checking import check as checking
    from ifthen.cli import inputs
    from ifthen.data.tables import conform_table

    rules = ifthen.load(model)
    saved, table = rules.model, None
    with terminal.working(f"Checking {model.name!r}"):
        if data:
            _, source, overrides = inputs.read_for(saved, data, context.params, rules.lines)
            table = conform_table(source, saved.schema, saved.tested_columns(), overrides)
        found = checking.check(saved, table, limit)
    if as_json:
        names = ("exclusive", "exhaustive", "never_fire", "blocks")
        terminal.print_json({name: getattr(found, name) for name in names})
        return
    for line in str(found).split("\n"):
        print(terminal.wrapped(line, "    "))
