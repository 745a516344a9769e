"""`ifthen mine`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ifthen import atomic
from ifthen.cli import options, terminal
from ifthen.cli.options import optional, repeatable


def _number(text: str) -> Any:
    return typer.Option(metavar="N", min=0, help=text, show_default=False)


def mine(
    context: typer.Context,
    baskets: Annotated[
        Path,
        typer.Argument(metavar="BASKETS", help="Lists of items, purchases, or any other table."),
    ],
    output: Annotated[
        Path | None,
        optional("FILE", "Write all to .csv, .tsv, .parquet, .jsonl or .json.", "--output", "-o"),
    ] = None,
    min_support: Annotated[
        str | None, optional("0.01|1%|50", "The least share of the baskets, or their number.")
    ] = None,
    min_confidence: Annotated[
        str | None, optional("0.5|50%", "How often a rule must hold; 50% by default.")
    ] = None,
    min_lift: Annotated[
        float | None, optional("RATIO", "How many times as often as chance; 1.1 by default.")
    ] = None,
    top_k: Annotated[
        int | None, _number("Keep the best N; the most frequent if without --by or --min-support.")
    ] = None,
    by: Annotated[
        str | None, optional("MEASURE", "lift, support, confidence, leverage or conviction.")
    ] = None,
    show: Annotated[int, _number("How many to print; 20 by default.")] = 20,
    redundant: Annotated[
        bool, typer.Option("--redundant", help="Keep rules that a shorter one is as sure as.")
    ] = False,
    max_length: Annotated[int | None, _number("The most items in all; 0 is no limit.")] = None,
    max_antecedent: Annotated[int | None, _number("The most after 'if'; 0 is no limit.")] = None,
    max_consequent: Annotated[int | None, _number("The most after 'then'; 1 by default.")] = None,
    antecedents: Annotated[list[str] | None, repeatable("ITEM", "Allow it after 'if'.")] = None,
    consequents: Annotated[list[str] | None, repeatable("ITEM", "Allow it after 'then'.")] = None,
    itemsets: Annotated[
        str | None, optional("all|closed|maximal", "Find frequent itemsets in place of rules.")
    ] = None,
    items: Annotated[list[str] | None, repeatable("ITEM", "Use only such items.")] = None,
    min_length: Annotated[int | None, _number("The fewest items in an itemset.")] = None,
    max_results: Annotated[int | None, _number("Stop past so many; 20 million by default.")] = None,
    layout: Annotated[
        str | None, optional("lists|long|matrix|table", "How the file holds the baskets.")
    ] = None,
    basket: Annotated[list[str] | None, repeatable("COLUMN", "It names a row's basket.")] = None,
    item: Annotated[str | None, optional("COLUMN", "The column that holds the items.")] = None,
    bins: Annotated[int, _number("The most intervals for a column of numbers; 4 by default.")] = 4,
    exact: Annotated[
        bool, typer.Option("--exact", help="Keep items' letter case, and padding such as NA.")
    ] = False,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    categorical: options.Categorical = None,
    numeric: options.Numeric = None,
    missing: options.Missing = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    skip: options.Skip = None,
    encoding: options.Encoding = "utf-8",
    verbatim: options.Verbatim = False,
    as_json: options.Json = False,
) -> None:
    """Find which items go together: association rules, or frequent itemsets."""
    from ifthen.cli import mine_report, mine_request
    from ifthen.formats import writers

    if output:
        atomic.require_place(output, [baskets])
    write = writers.writer_for(output, as_json, verbatim)
    with terminal.working(f"Mining {baskets.name!r}"):
        mined = mine_request.run(baskets, context.params)
        if output:
            with atomic.writing(output) as stream:
                write(mined.found.batches(), stream)
    if as_json:
        terminal.print_json(mine_report.as_json(mined, show, output))
    else:
        mine_report.print_report(mined, baskets.name, show, output)
