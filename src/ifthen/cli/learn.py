"""`ifthen learn`."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ifthen
from ifthen.cli import estimators, goals, options, steering, terminal
from ifthen.cli.options import optional
from ifthen.formats.learners import LEARNERS
from ifthen.messages import IfthenError, Remark

if TYPE_CHECKING:
    from ifthen.data.sources import Source
    from ifthen.evaluation.sizes import SizeCurve

_PASSED_ON = ("positive", "rebalance", "group", "time", "group_repeats", "estimate", "seed")


def learn(
    context: typer.Context,
    data: options.DataFile,
    target: Annotated[
        list[str] | None,
        optional(
            "COLUMN",
            "The column to predict, or of known outliers. Repeat it for several labels.",
            "--target",
            "-t",
        ),
    ] = None,
    output: options.Output = None,
    learner: Annotated[
        str | None,
        optional("LEARNER", f"One of {', '.join(LEARNERS)}; by default scored.", "--with"),
    ] = None,
    task: options.Task = None,
    confidence: options.Confidence = None,
    transform: options.Transform = None,
    labels: options.LabelFile = None,
    settings: options.Settings = None,
    start: steering.Start = None,
    refine: steering.Refine = False,
    monotone: steering.Monotone = None,
    seed: options.Seed = 0,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    categorical: options.Categorical = None,
    numeric: options.Numeric = None,
    missing: options.Missing = None,
    positive: options.Positive = None,
    rebalance: options.Rebalance = True,
    precision: goals.Precision = None,
    recall: goals.Recall = None,
    cost: goals.Cost = None,
    group: options.Group = None,
    time: options.Time = None,
    test: Annotated[Path | None, optional("FILE", "Measure on this file, not on folds.")] = None,
    group_repeats: options.GroupRepeats = False,
    estimate: Annotated[bool, typer.Option(help="Estimate quality on held-out rows.")] = True,
    curve: Annotated[
        bool,
        typer.Option(
            "--curve", help="Try scored rules of several sizes; keep the smallest good one."
        ),
    ] = False,
    jobs: options.Jobs = None,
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

    results.require_place(output, [data, test, labels, start])
    goal = goals.goal_keywords(context.params)
    finds_anomalies = estimators.finds_anomalies(learner)
    if test and test.resolve() == data.resolve():
        raise IfthenError("--test names the training file, whose rows are not held out.")
    with terminal.working(f"Reading {data.name!r}"):
        cells, source = inputs.read_file(data, context.params, target or [])
        arguments: dict[str, Any] = {name: context.params[name] for name in _PASSED_ON}
        arguments |= inputs.column_options(context.params, source.names) | {"n_jobs": jobs or -1}
        targets: list[str] = []
        if target or not finds_anomalies:
            targets, others = inputs.targets_in(data, cells, target, labels, arguments["keep"])
            arguments["ignore"] += others
        arguments["confidence"] = inputs.column_list(confidence, source.names)
        if test:
            arguments["test"] = inputs.read_file(test, context.params, targets)[1]
        arguments["task"], estimator = estimators.from_options(source, targets, context.params)
        steering.steer(estimator, source, targets, context.params | {"task": arguments["task"]})
        sizes = _curve(source, targets, estimator, arguments) if curve else None
        if sizes:
            estimator.max_conditions = sizes.smallest_good().record.settings["max_conditions"]
        rules = ifthen.learn(source, targets, estimator, **arguments, **goal)
    results.deliver(rules, source, data, output, as_json, sizes)


def _curve(
    source: "Source", targets: list[str], estimator: Any, arguments: dict[str, Any]
) -> "SizeCurve":
    """Remarks and cut-offs wait for the model that is kept."""
    plain: dict[str, Any] = arguments | {"rebalance": False}
    with warnings.catch_warnings(action="ignore", category=Remark):
        return ifthen.size_curve(source, targets, estimator, **plain)
