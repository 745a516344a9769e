"""`ifthen resample`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ifthen
from ifthen import atomic
from ifthen.cli import estimators, options, terminal
from ifthen.messages import count

if TYPE_CHECKING:
    import pandas as pd

    from ifthen.evaluation.resampling import Resampling

# Rules that the final model lacks are shown if at least this share of the resamples has them.
_OFTEN = 0.2


def resample(
    context: typer.Context,
    data: options.DataFile,
    target: options.Targets = None,
    output: Annotated[
        Path | None,
        options.optional("FILE", "Write the out-of-fold predictions.", "--output", "-o"),
    ] = None,
    learner: Annotated[
        str | None, options.optional("LEARNER", "As for learn; by default scored.", "--with")
    ] = None,
    settings: options.Settings = None,
    tolerance: Annotated[
        float,
        typer.Option(metavar="SHARE", help="Of the values, between thresholds that count as one."),
    ] = 0.05,
    task: options.Task = None,
    transform: options.Transform = None,
    labels: options.LabelFile = None,
    folds: options.Folds = None,
    repeats: options.Repeats = None,
    seed: options.Seed = 0,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    categorical: options.Categorical = None,
    numeric: options.Numeric = None,
    missing: options.Missing = None,
    positive: options.Positive = None,
    rebalance: options.Rebalance = True,
    group: options.Group = None,
    time: options.Time = None,
    group_repeats: options.GroupRepeats = False,
    jobs: options.Jobs = None,
    verbatim: options.Verbatim = False,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    skip: options.Skip = None,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """See how often each rule and column recurs, and predict each row while it is held out."""
    import pyarrow as pa

    from ifthen.cli import inputs, scored
    from ifthen.formats import writers

    if output:
        atomic.require_place(output, [data, labels])
    write = writers.writer_for(output, as_json, verbatim)
    with terminal.working(f"Reading {data.name!r}"):
        cells, source, targets, arguments = inputs.read_for_folds(data, context.params)
        chosen = context.params | {"confidence": None}
        arguments["task"], estimator = estimators.from_options(source, targets, chosen)
        result = ifthen.resample(source, targets, estimator, tolerance=tolerance, **arguments)
    if output:
        answers = {str(n): pa.array(c, from_pandas=True) for n, c in result.predictions.items()}
        with atomic.writing(output) as stream:
            write(scored.beside(cells, answers), stream)
    if as_json:
        tables = {"rules": result.rules, "columns": result.columns.reset_index()}
        about = {"rows_read": source.n_rows, "method": result.method, "resamples": result.resamples}
        terminal.print_json(about | {name: _records(table) for name, table in tables.items()})
    else:
        _print_recurrence(result)
    if output:
        n_held_out = int(result.predictions.iloc[:, 0].notna().sum())
        terminal.say(f"Wrote {count(n_held_out, 'out-of-fold prediction')} to {output}.")


def _records(table: "pd.DataFrame") -> list[dict[Any, Any]]:
    return table.to_dict("records")


def _print_recurrence(result: "Resampling") -> None:
    from ifthen.cli.layout import print_paragraph, print_table, room_for
    from ifthen.formats.numerals import share
    from ifthen.formats.phrases import word

    shown = [r for r in _records(result.rules) if r["rule"] or r["share"] >= _OFTEN]
    header, rows = (
        ["#", "Rule", "Recurs"],
        [[str(r["rule"] or ""), "", share(r["share"])] for r in shown],
    )
    room = room_for(header, rows, 1)
    for row, record in zip(rows, shown, strict=True):
        row[1] = textwrap.fill(
            f"if {record['if']} then {record['outcome']}", room, subsequent_indent="  "
        )
    print_paragraph(f"{count(result.resamples, 'resample')}: {result.method}", bold=True)
    print_table(header, rows, 1)
    print_paragraph(
        "Numbered rules are those learned from all the rows. Resamples share most of their rows, "
        "so a new study would find a rule less often."
    )
    used = result.columns["share"][result.columns["in_model"] | (result.columns["share"] > 0)]
    print()
    print_table(["Column", "Recurs"], [[word(str(n)), share(s)] for n, s in used.items()], 0)
