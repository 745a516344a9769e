"""Saving and printing a model that has just been learned."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ifthen import atomic
from ifthen.cli import layout, reports, summaries, terminal
from ifthen.data.sources import Source
from ifthen.formats import numerals
from ifthen.formats.model_file import names_text
from ifthen.messages import IfthenError, count
from ifthen.ruleset import RuleSet, load

if TYPE_CHECKING:
    from ifthen.evaluation.sizes import SizeCurve

_HEADINGS = {"rmse": "RMSE", "r2": "R²", "micro_f1": "Micro F1"}


def require_place(output: Path | None, inputs: list[Path | None]) -> None:
    if output:
        atomic.require_place(output, inputs)
        _require_no_table(output.expanduser())


def deliver(
    rules: RuleSet,
    source: Source,
    data: Path,
    output: Path | None,
    as_json: bool,
    curve: "SizeCurve | None" = None,
) -> None:
    if output:
        rules.save(output)
    if as_json:
        summary = {"rows_read": source.n_rows, **summaries.model_summary(rules.model)}
        terminal.print_json(summary | ({"curve": curve.records()} if curve else {}))
    else:
        size = f"{count(source.n_rows, 'row')} and {count(len(source.names), 'column')}"
        layout.print_paragraph(f"Read {size} from {data.name!r}.")
        reports.print_model(rules.model)
        if curve:
            _print_curve(curve.records(), rules.record.settings["max_conditions"])
    if output and names_text(output):
        terminal.say(f"Saved the rules in {output}; a .json file would keep their figures too.")
    elif output:
        terminal.say(f"Saved the model in {output}.")


def _print_curve(records: list[dict[str, Any]], kept: int) -> None:
    header = [_HEADINGS.get(name, name.replace("_", " ").capitalize()) for name in records[0]]
    rows = []
    for record in records:
        figures = [str(n) if isinstance(n, int) else numerals.amount(n) for n in record.values()]
        rows.append([*figures, "kept" if record["max_conditions"] == kept else " "])
    print()
    layout.print_paragraph("Held out, by size; low and high are the 95% interval", bold=True)
    layout.print_table([*header, " "], rows, len(header))


def _require_no_table(output: Path) -> None:
    """`-o` names a table in `predict`, so it is easy to name one here by mistake."""
    if output.is_file() and output.stat().st_size and output.suffix.lower() != ".json":
        try:
            load(output)
        except IfthenError:
            raise IfthenError(f"{output} exists and is not a model; choose another name.") from None
