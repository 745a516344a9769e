"""`ifthen evaluate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ifthen
from ifthen.cli import options, terminal
from ifthen.messages import count, option

if TYPE_CHECKING:
    from ifthen.evaluation.testing import Tested
    from ifthen.rules.model import Model
    from ifthen.ruleset import RuleSet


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
    reference: Annotated[
        Path | None,
        options.optional("FILE", "Look for falls from this table's precisions, not training's."),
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
    from ifthen.checking.falls import judged_records
    from ifthen.cli import layout, quality_report, reports, summaries

    rules = ifthen.load(model)
    before = _tested(rules, reference, context.params)[1].model if reference else rules.model
    n_rows, (measured, quality) = _tested(rules, data, context.params)
    records = judged_records(before, measured)
    if as_json:
        figures = summaries.quality_summary(measured, quality) or {}
        terminal.print_json({"rows_read": n_rows, **figures, "rules": records})
        return
    layout.print_paragraph(f"Read {count(n_rows, 'row')} from {data.name!r}.")
    reports.print_rules(measured, "on this table", records=records)
    if "fallen" in records[0]:
        print()
        for sentence in _falls(records, reference):
            layout.print_paragraph(sentence)
    quality_report.print_quality(measured, quality, "On this table")


def _tested(rules: "RuleSet", data: Path, given: dict[str, Any]) -> tuple[int, "Tested"]:
    """With the number of rows that were read."""
    from ifthen.cli import inputs
    from ifthen.evaluation.testing import alarms_on, tested_on

    saved, positive = rules.model, given["positive"]
    with terminal.working(f"Measuring on {data.name!r}"):
        _, source, overrides = inputs.read_for(saved, data, given, rules.lines)
        target, confidence = (
            inputs.column_list(given[name], source.names) for name in ("target", "confidence")
        )
        if saved.task == "anomaly" and not confidence:
            return source.n_rows, alarms_on(saved, source, overrides, target, positive)
        watched = _watched(saved, positive)
        return source.n_rows, tested_on(saved, source, overrides, target, confidence, watched)


def _falls(records: list[dict[str, Any]], reference: Path | None) -> Iterator[str]:
    from ifthen.formats.numerals import share

    since = repr(reference.name) if reference else "training"
    fallen = [record for record in records if record["fallen"]]
    if not fallen:
        yield f"No rule's precision has fallen since {since} by more than chance explains."
        return
    yield f"Fallen since {since}, by more than chance explains:"
    for record in fallen:
        name = f"Rule {record['rule']}" if record["rule"] else "The default"
        name += f" of block {record['block']}" if "block" in record else ""
        change = f"from {share(record['precision_before'])} to {share(record['precision'])}"
        yield f"  {name}, for {_conclusion(record['then'])}: {change}."
    if not reference:
        yield (
            "Rules are chosen for their training precision, so it flatters them, and a fall may "
            f"be overfitting. {option('reference')} compares with other held-out rows."
        )


def _conclusion(then: Any) -> str:
    from ifthen.formats.phrases import label, label_set

    return label_set(then) if isinstance(then, tuple) else label(then)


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
