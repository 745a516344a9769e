"""`ifthen report`."""

from pathlib import Path
from typing import Annotated

import typer

import ifthen
from ifthen import atomic
from ifthen.cli import options, terminal


def report(
    context: typer.Context,
    model: options.ModelFile,
    data: options.DataFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.html", help="Where to write the page.")
    ],
    target: Annotated[
        list[str] | None,
        options.optional(
            "COLUMN", "The true answers, if under a new name. Repeatable.", "--target", "-t"
        ),
    ] = None,
    examples: Annotated[
        int, typer.Option(metavar="N", help="Show N rows for each rule. They may be personal.")
    ] = 0,
    title: Annotated[str | None, options.optional("TEXT", "The page's heading.")] = None,
    positive: options.Positive = None,
    missing: options.Missing = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    skip: options.Skip = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Write one HTML page about a model, for a reader who does not program."""
    from ifthen.cli import inputs
    from ifthen.reporting.evidence import evidence_of
    from ifthen.reporting.page import page_of

    atomic.require_place(output, [model, data])
    rules = ifthen.load(model)
    with terminal.working(f"Reporting on {data.name!r}"):
        _, source, overrides = inputs.read_for(rules.model, data, context.params, rules.lines)
        targets = inputs.column_list(target, source.names)
        seen = evidence_of(rules.model, source, None, overrides, targets, positive)
        page_of(seen, examples, title, names=(model.name, data.name)).save(output)
    terminal.say(f"Wrote {output}{', with example rows that may be personal' * bool(examples)}.")
