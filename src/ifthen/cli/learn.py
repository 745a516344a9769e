"""`ifthen learn`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ifthen
from ifthen import atomic
from ifthen.cli import estimators, options, terminal
from ifthen.cli.learners import LEARNERS
from ifthen.cli.options import optional, repeatable
from ifthen.messages import IfthenError, count, find_name, listing

if TYPE_CHECKING:
    from ifthen.data.sources import Source

_PASSED_ON = "decimal date_order positive rebalance group time group_repeats estimate seed".split()  # noqa: SIM905
_READING = ("categorical", "numeric", "missing", "decimal", "date_order")


def learn(
    context: typer.Context,
    data: options.DataFile,
    target: Annotated[
        str | None, optional("COLUMN", "The column to predict.", "--target", "-t")
    ] = None,
    output: Annotated[
        Path | None, optional("MODEL.json", "Save the model.", "--output", "-o")
    ] = None,
    learner: Annotated[
        str, typer.Option("--with", metavar="LEARNER", help=f"One of {', '.join(LEARNERS)}.")
    ] = "ripper",
    task: Annotated[
        str | None, optional("class|number", "What the target is; by default, what it looks like.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        optional("NAME=VALUE", "A learner's setting, such as max_rules=5. Repeatable.", "--set"),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Decides rules and folds.")] = 0,
    ignore: Annotated[list[str] | None, repeatable("COLUMN", "Leave a column out.")] = None,
    keep: Annotated[
        list[str] | None, repeatable("COLUMN", "Use a column that is set aside.")
    ] = None,
    categorical: Annotated[list[str] | None, repeatable("COLUMN", "Read it as categories.")] = None,
    numeric: Annotated[list[str] | None, repeatable("COLUMN", "Read it as numbers.")] = None,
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
    from ifthen.cli import inputs, layout, reports, summaries

    if output:
        atomic.require_place(output, [data, test])
        _require_no_table(output.expanduser())
    if test and test.resolve() == data.resolve():
        raise IfthenError("--test names the training file, whose rows are not held out.")
    with terminal.working(f"Reading {data.name!r}"):
        _, source = inputs.read_file(data, context.params, [target] if target else [])
        if target is None:
            raise IfthenError(
                f"Name the column to predict with --target: {listing(source.names, 30)}."
            )
        target = find_name(target, source.names)
        lists = {"ignore": ignore, "keep": keep, "categorical": categorical, "numeric": numeric}
        arguments: dict[str, Any] = {name: context.params[name] for name in _PASSED_ON}
        arguments |= {
            name: inputs.column_list(given, source.names) for name, given in lists.items()
        }
        arguments |= {"missing": inputs.gap_codes(missing), "n_jobs": jobs or -1}
        if test:
            arguments["test"] = inputs.read_file(test, context.params, [target])[1]
        guess = partial(_likely_task, source, target, arguments)
        name = estimators.estimator_name(learner, task, guess)
        estimator = estimators.configured(name, settings or [], seed)
        rules = ifthen.learn(source, target, estimator, **arguments)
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
            ifthen.load(output)
        except IfthenError:
            raise IfthenError(f"{output} exists and is not a model; choose another name.") from None


def _likely_task(source: "Source", target: str, arguments: dict[str, Any]) -> str:
    from ifthen.data.overrides import resolve_overrides
    from ifthen.evaluation.targets import likely_task

    overrides = resolve_overrides(source.names, **{name: arguments[name] for name in _READING})
    return likely_task(source, overrides, target)
