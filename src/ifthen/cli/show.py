"""`ifthen show`."""

from typing import Annotated

import typer

import ifthen
from ifthen.cli import options, terminal


def show(
    model: options.ModelFile,
    text: Annotated[bool, typer.Option("--text", help="Print only the text form.")] = False,
    as_json: options.Json = False,
) -> None:
    """Print a saved model: its rules, its quality and how it was made."""
    from ifthen.cli import reports, summaries

    rules = ifthen.load(model)
    if as_json:
        terminal.print_json(summaries.model_summary(rules.model))
    elif text:
        print(rules)
    else:
        reports.print_model(rules.model)
        reports.print_record(rules.record)
