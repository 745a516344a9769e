"""`ifthen predict`."""

from pathlib import Path
from typing import Annotated

import typer

import ifthen
from ifthen import atomic
from ifthen.cli import options, terminal
from ifthen.messages import count


def predict(
    context: typer.Context,
    model: options.ModelFile,
    data: options.DataFile,
    output: Annotated[
        Path | None,
        options.optional("FILE", "A .csv, .tsv, .parquet, .jsonl or .json file.", "--output", "-o"),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the rules behind each prediction.")
    ] = False,
    verbatim: options.Verbatim = False,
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
    """Add a prediction, and any probabilities, to each row of a table."""
    from ifthen.cli import inputs, scored
    from ifthen.data.tables import conform_table
    from ifthen.evaluation.drift import remark_on_novelties
    from ifthen.formats import writers

    if output:
        atomic.require_place(output, [data, model])
    write = writers.writer_for(output, as_json, verbatim)
    rules = ifthen.load(model)
    saved = rules.model
    with terminal.working(f"Predicting for {data.name!r}"):
        cells, source, overrides = inputs.read_for(saved, data, context.params, rules.lines)
        table = conform_table(source, saved.schema, saved.tested_columns(), overrides)
        remark_on_novelties(saved, table)
        result = scored.with_predictions(cells, saved, table, explain)
        if output:
            with atomic.writing(output) as stream:
                write(result, stream)
    if output:
        terminal.say(f"Wrote {count(result.num_rows, 'prediction')} to {output}.")
    else:
        write(result, typer.get_binary_stream("stdout"))
