"""`ifthen evaluate`."""

from typing import TYPE_CHECKING, Annotated

import typer

import ifthen
from ifthen.cli import options, terminal
from ifthen.messages import count

if TYPE_CHECKING:
    from ifthen.rules.model import Model


def evaluate(
    context: typer.Context,
    model: options.ModelFile,
    data: options.DataFile,
    target: Annotated[
        list[str] | None,
        options.optional(
            "COLUMN", "The true answers, if under a new name. Repeatable.", "--target", "-t"
        ),
    ] = None,
    confidence: options.Confidence = None,
    positive: options.Positive = None,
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
    """Measure a saved model on a table that has the true answers; detectors can do without."""
    from ifthen.cli import inputs, layout, quality_report, reports, summaries
    from ifthen.evaluation.testing import alarms_on, tested_on
    from ifthen.formats.figures import rule_records

    saved = ifthen.load(model).model
    with terminal.working(f"Measuring on {data.name!r}"):
        _, source, overrides = inputs.read_for(saved, data, context.params)
        target, confidence = (inputs.column_list(c, source.names) for c in (target, confidence))
        if saved.task == "anomaly" and not confidence:
            measured, quality = alarms_on(saved, source, overrides, target, positive)
        else:
            watched = _watched(saved, positive)
            measured, quality = tested_on(saved, source, overrides, target, confidence, watched)
    if as_json:
        figures = summaries.quality_summary(measured, quality) or {}
        terminal.print_json(
            {"rows_read": source.n_rows, **figures, "rules": rule_records(measured)}
        )
        return
    layout.print_paragraph(f"Read {count(source.n_rows, 'row')} from {data.name!r}.")
    reports.print_rules(measured, "on this table")
    quality_report.print_quality(measured, quality, "On this table")


def _watched(model: "Model", named: str | None) -> int | None:
    """The class that is named, else the one that mattered when the model was learned."""
    import numpy as np

    from ifthen.evaluation.rare import class_to_watch, require_no_class
    from ifthen.rules.quality import Quality

    if not model.picks_one:
        require_no_class(named, model.task)
    held_out = model.record.held_out
    if named is None and isinstance(held_out, Quality) and held_out.rare:
        return held_out.rare.positive
    counts = np.array(model.training.sums) if model.training else np.ones(len(model.outputs))
    watch = class_to_watch(model.outputs, counts, named) if model.task == "class" else None
    return watch.positive if watch else None
