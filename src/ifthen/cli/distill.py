"""`ifthen distill`."""

from pathlib import Path
from typing import Annotated

import typer

import ifthen
from ifthen.cli import estimators, options, terminal
from ifthen.cli.options import optional
from ifthen.messages import IfthenError

_ORACLE = (
    "The black box: module:name, a joblib file or a saved ifthen model. The first two run "
    "your code, so use only those that you trust."
)


def distill(
    context: typer.Context,
    data: options.DataFile,
    oracle: Annotated[str | None, optional("MODEL", _ORACLE)] = None,
    predictions: Annotated[
        str | None,
        optional("COLUMN", "The black box's answers, in place of --oracle."),
    ] = None,
    target: Annotated[
        str | None,
        optional("COLUMN", "The true labels. They are never an input.", "--target", "-t"),
    ] = None,
    output: options.Output = None,
    settings: options.Settings = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Decides the drawn rows.")] = 0,
    reader: Annotated[
        str | None, optional("pandas|ifthen", "What read the oracle's training data.")
    ] = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    categorical: options.Categorical = None,
    numeric: options.Numeric = None,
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
    """Explain a black box with a small tree, and measure how often they agree."""
    from ifthen.cli import inputs, oracles, results
    from ifthen.evaluation.black_boxes import distilled
    from ifthen.evaluation.oracle_frames import TableFile

    if (oracle is None) == (predictions is None):
        raise IfthenError("Give either --oracle MODEL or --predictions COLUMN.")
    if reader is not None and oracle is None:
        raise IfthenError("--reader is for --oracle; with --predictions, leave it out.")
    results.require_place(output, [data, Path(oracle) if oracle else None])
    with terminal.working(f"Reading {data.name!r}"), oracles.running_users_code():
        estimator = estimators.configured(
            ifthen.TrepanClassifier(random_state=seed), settings or []
        )
        cells, source = inputs.read_file(data, context.params, filter(None, [target, predictions]))
        overrides = inputs.overrides_of(context.params, source.names)
        rules = distilled(
            estimator,
            TableFile(data, encoding, skip, cells, source, overrides),
            None if oracle is None else oracles.load_oracle(oracle),
            predictions=predictions,
            target=target,
            ignore=inputs.column_list(ignore, source.names),
            keep=inputs.column_list(keep, source.names),
            reader=reader,
        )
    results.deliver(rules, source, data, output, as_json)
