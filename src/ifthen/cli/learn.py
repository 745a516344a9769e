"""`ifthen learn`."""

import warnings
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ifthen
from ifthen.cli import estimators, options, terminal
from ifthen.cli.learners import LEARNERS
from ifthen.cli.options import optional
from ifthen.messages import IfthenError, Remark, find_name, listing

if TYPE_CHECKING:
    from ifthen.data.sources import Source
    from ifthen.evaluation.sizes import SizeCurve

_PASSED_ON = ("positive", "rebalance", "group", "time", "group_repeats", "estimate", "seed")


def learn(
    context: typer.Context,
    data: options.DataFile,
    target: Annotated[
        str | None, optional("COLUMN", "The column to predict.", "--target", "-t")
    ] = None,
    output: options.Output = None,
    learner: Annotated[
        str, typer.Option("--with", metavar="LEARNER", help=f"One of {', '.join(LEARNERS)}.")
    ] = "scored",
    task: Annotated[
        str | None, optional("class|number", "What the target is; by default, what it looks like.")
    ] = None,
    settings: options.Settings = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Decides rules and folds.")] = 0,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    categorical: options.Categorical = None,
    numeric: options.Numeric = None,
    missing: options.Missing = None,
    positive: options.Positive = None,
    rebalance: Annotated[bool, typer.Option(help="Rebalance when that class is missed.")] = True,
    group: Annotated[
        str | None, optional("COLUMN", "Hold out whole groups, such as patients.")
    ] = None,
    time: Annotated[str | None, optional("COLUMN", "Predict later rows from earlier ones.")] = None,
    test: Annotated[Path | None, optional("FILE", "Measure on this file, not on folds.")] = None,
    group_repeats: Annotated[
        bool, typer.Option("--group-repeats", help="Hold out identical rows together.")
    ] = False,
    estimate: Annotated[bool, typer.Option(help="Estimate quality on held-out rows.")] = True,
    curve: Annotated[
        bool,
        typer.Option(
            "--curve", help="Try scored rules of several sizes; keep the smallest good one."
        ),
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Folds to learn at once.")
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
    """Learn rules from a table, and estimate how good they are."""
    from ifthen.cli import inputs, results

    results.require_place(output, [data, test])
    if test and test.resolve() == data.resolve():
        raise IfthenError("--test names the training file, whose rows are not held out.")
    with terminal.working(f"Reading {data.name!r}"):
        _, source = inputs.read_file(data, context.params, [target] if target else [])
        if target is None:
            raise IfthenError(
                f"Name the column to predict with --target: {listing(source.names, 30)}."
            )
        target = find_name(target, source.names)
        arguments: dict[str, Any] = {name: context.params[name] for name in _PASSED_ON}
        arguments |= inputs.column_options(context.params, source.names) | {"n_jobs": jobs or -1}
        if test:
            arguments["test"] = inputs.read_file(test, context.params, [target])[1]
        guess = partial(_likely_task, source, target, context.params)
        name = estimators.estimator_name(learner, task, guess)
        estimator = estimators.configured(name, settings or [], seed)
        sizes = _curve(source, target, estimator, arguments) if curve else None
        if sizes:
            estimator.max_conditions = sizes.smallest_good().record.settings["max_conditions"]
        rules = ifthen.learn(source, target, estimator, **arguments)
    results.deliver(rules, source, data, output, as_json, sizes)


def _curve(source: "Source", target: str, estimator: Any, arguments: dict[str, Any]) -> "SizeCurve":
    """Remarks and cut-offs wait for the model that is kept."""
    plain: dict[str, Any] = arguments | {"rebalance": False}
    with warnings.catch_warnings(action="ignore", category=Remark):
        return ifthen.size_curve(source, target, estimator, **plain)


def _likely_task(source: "Source", target: str, options: dict[str, Any]) -> str:
    from ifthen.cli.inputs import overrides_of
    from ifthen.evaluation.targets import likely_task

    return likely_task(source, overrides_of(options, source.names), target)
