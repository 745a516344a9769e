"""Saving and printing a model that has just been learned."""

from pathlib import Path

from ifthen import atomic
from ifthen.cli import layout, reports, summaries, terminal
from ifthen.data.sources import Source
from ifthen.messages import IfthenError, count
from ifthen.ruleset import RuleSet, load


def require_place(output: Path | None, inputs: list[Path | None]) -> None:
    if output:
        atomic.require_place(output, inputs)
        _require_no_table(output.expanduser())


def deliver(rules: RuleSet, source: Source, data: Path, output: Path | None, as_json: bool) -> None:
    if output:
        rules.save(output)
    if as_json:
        terminal.print_json({"rows_read": source.n_rows, **summaries.model_summary(rules.model)})
    else:
        size = f"{count(source.n_rows, 'row')} and {count(len(source.names), 'column')}"
        layout.print_paragraph(f"Read {size} from {data.name!r}.")
        reports.print_model(rules.model)
    if output:
        terminal.say(f"Saved the model in {output}.")


def _require_no_table(output: Path) -> None:
    """`-o` names a table in `predict`, so it is easy to name one here by mistake."""
    if output.is_file() and output.stat().st_size and output.suffix.lower() != ".json":
        try:
            load(output)
        except IfthenError:
            raise IfthenError(f"{output} exists and is not a model; choose another name.") from None
