"""`ifthen compare`."""

from typing import Annotated

import typer

import ifthen
from ifthen.cli import options, terminal

# What a shell gives a command that Ctrl-C ended.
_INTERRUPTED = 130


def compare(
    context: typer.Context,
    data: options.DataFile,
    target: options.Targets = None,
    learners: Annotated[
        list[str] | None,
        options.optional("LEARNER,...", "As for learn; by default, all that fit.", "--with"),
    ] = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="For each learner, over all its folds.")
    ] = 300,
    task: options.Task = None,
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
    rebalance: options.Rebalance = False,
    group: options.Group = None,
    time: options.Time = None,
    group_repeats: options.GroupRepeats = False,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Learners to run at once.")
    ] = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    skip: options.Skip = None,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Cross-validate the learners on the same folds, beside a baseline and boosted trees."""
    from ifthen.cli import comparison_report, inputs

    names = inputs.column_list(learners, ()) or None
    with terminal.working(f"Reading {data.name!r}"):
        _, source, targets, arguments = inputs.read_for_folds(data, context.params)
        result = ifthen.compare(source, targets, names, time_limit=time_limit, **arguments)
    if as_json:
        about = {name: getattr(result, name) for name in ("task", "method", "rows", "positive")}
        terminal.print_json({"rows_read": source.n_rows, **about, "learners": result.records()})
    else:
        comparison_report.print_comparison(result)
    if result.interrupted:
        raise typer.Exit(_INTERRUPTED)
    if not any(r["kind"] == "rules" and r["status"] == "done" for r in result.records()):
        raise ifthen.IfthenError("No rule learner finished.")
