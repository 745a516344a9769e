"""`ifthen refit`."""

from typing import Annotated

import typer

import ifthen
from ifthen.cli import goals, options, terminal
from ifthen.messages import IfthenError


def refit(
    context: typer.Context,
    model: options.ModelFile,
    data: options.DataFile,
    output: options.Output = None,
    target: Annotated[
        list[str] | None,
        options.optional(
            "COLUMN", "The true answers, unless the model names them. Repeatable.", "--target", "-t"
        ),
    ] = None,
    confidence: options.Confidence = None,
    precision: goals.Precision = None,
    recall: goals.Recall = None,
    cost: goals.Cost = None,
    positive: Annotated[
        str | None,
        options.optional("CLASS", "The class that gets the cut-off, or that marks outliers."),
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
    """Keep the rules' conditions, and take their outcomes and figures from a table."""
    from ifthen.cli import inputs, quality_report, results
    from ifthen.evaluation.testing import rows_and_answers, tested_on

    results.require_place(output, [data, model])
    rules, goal = ifthen.load(model), goals.goal_keywords(context.params)
    if positive and not goal and rules.model.task != "anomaly":
        raise IfthenError("--positive goes with --precision, --recall or --cost.")
    with terminal.working(f"Refitting on {data.name!r}"):
        _, source, overrides = inputs.read_for(rules.model, data, context.params, rules.lines)
        target, confidence = (inputs.column_list(c, source.names) for c in (target, confidence))
        columns = source, overrides, target, confidence
        table, answers = rows_and_answers(rules.model, *columns, positive)
        rules = rules.refit(table, answers)
        if goal:
            marked = rules.model.task == "anomaly"
            rules = rules.with_cutoff(table, answers, **goal, positive=None if marked else positive)
    results.deliver(rules, source, data, output, as_json)
    if not as_json:
        quality = tested_on(rules.model, *columns).quality
        quality_report.print_quality(rules.model, quality, "On the same rows, which flatter it")
