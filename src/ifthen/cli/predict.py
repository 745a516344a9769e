"""`ifthen predict`."""

from itertools import chain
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
    from ifthen.cli import scored, streaming
    from ifthen.formats import writers

    if output:
        atomic.require_place(output, [data, model])
    write = writers.writer_for(output, as_json, verbatim)
    rules = ifthen.load(model)
    with terminal.working(f"Predicting for {data.name!r}"):
        rows = streaming.NewRows(rules.model, data, context.params, rules.lines)
        rest = (scored.with_predictions(c, rules.model, table, explain) for c, table in rows)
        # The first batch is scored before anything is written, while progress may still show.
        results = chain([next(rest)], rest)
        if output:
            with atomic.writing(output) as stream:
                write(results, stream)
    if output:
        terminal.say(f"Wrote {count(rows.n_rows, 'prediction')} to {output}.")
    else:
        write(results, typer.get_binary_stream("stdout"))
