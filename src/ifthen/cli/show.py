"""`ifthen show`."""

from typing import Annotated

import typer

import ifthen
from ifthen.cli import options, terminal
from ifthen.messages import IfthenError


def show(
    model: options.ModelFile,
    text: Annotated[bool, typer.Option("--text", help="Print only the text form.")] = False,
    tree: Annotated[bool, typer.Option("--tree", help="Print only the tree.")] = False,
    graphviz: Annotated[
        bool, typer.Option("--graphviz", help="Print only the tree, for Graphviz.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Print a saved model: its rules, its quality and how it was made."""
    from ifthen.cli import reports, summaries

    rules = ifthen.load(model)
    if as_json:
        terminal.print_json(summaries.model_summary(rules.model))
    elif text:
        print(rules)
    elif tree or graphviz:
        if rules.tree is None:
            raise IfthenError("These rules did not come from a tree.")
        print(rules.tree.to_graphviz() if graphviz else rules.tree)
    else:
        reports.print_model(rules.model)
        reports.print_record(rules.record)
