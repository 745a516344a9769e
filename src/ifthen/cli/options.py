"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ifthen.formats.learners import TRANSFORMATIONS


def repeatable(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{text} Repeatable.", show_default=False)


def optional(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


ModelFile = Annotated[
    Path, typer.Argument(metavar="MODEL", help="A saved model, or a text file of rules.")
]
DataFile = Annotated[
    Path,
    typer.Argument(
        metavar="DATA", help="A CSV, Parquet, JSON Lines, xlsx, ARFF or C4.5 file; gzipped or not."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Verbatim = Annotated[
    bool, typer.Option("--verbatim", help="Put no ' before text that a spreadsheet would run.")
]
Positive = Annotated[
    str | None,
    optional(
        "CLASS", "The class that must not be missed, or that marks outliers; by default a rare one."
    ),
]
Confidence = Annotated[
    list[str] | None, repeatable("COLUMN", "The labels' confidences, from 0 to 1.")
]
Output = Annotated[
    Path | None,
    optional("MODEL.json", "Save the model; to a .txt file, as rules to edit.", "--output", "-o"),
]
Settings = Annotated[
    list[str] | None,
    optional("NAME=VALUE", "A learner's setting, such as max_rules=5. Repeatable.", "--set"),
]

Ignore = Annotated[list[str] | None, repeatable("COLUMN", "Leave a column out.")]
Keep = Annotated[list[str] | None, repeatable("COLUMN", "Use a column that is set aside.")]
Categorical = Annotated[list[str] | None, repeatable("COLUMN", "Read it as categories.")]
Numeric = Annotated[list[str] | None, repeatable("COLUMN", "Read it as numbers.")]
Missing = Annotated[
    list[str] | None,
    repeatable("[COLUMN=]VALUE", "A value that stands for a gap, everywhere or in one column."),
]
Decimal = Annotated[str | None, optional(".|,", "The decimal mark, where 1,234 could be either.")]
DateOrder = Annotated[
    str | None, optional("dmy|mdy", "The order, where 01/02/2024 could be either.")
]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether the first row holds the column names."),
]
Sheet = Annotated[str | None, optional("NAME", "The sheet of a workbook.")]
Separator = Annotated[str | None, optional("CHARACTER", "What stands between cells.")]
Skip = Annotated[int | None, optional("LINES", "How many lines come before the table.")]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="The encoding of a text file.")]

Targets = Annotated[
    list[str] | None,
    optional("COLUMN", "The column to predict. Repeat it for several labels.", "--target", "-t"),
]
Task = Annotated[
    str | None,
    optional("class|number|labels", "What the target is; by default, what it looks like."),
]
LabelFile = Annotated[Path | None, optional("FILE.xml", "Mulan's list of labels.")]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="Decides rules and folds.")]
Rebalance = Annotated[bool, typer.Option(help="Rebalance when that class is missed.")]
Group = Annotated[str | None, optional("COLUMN", "Hold out whole groups, such as patients.")]
Time = Annotated[str | None, optional("COLUMN", "Predict later rows from earlier ones.")]
GroupRepeats = Annotated[
    bool, typer.Option("--group-repeats", help="Hold out identical rows together.")
]
Transform = Annotated[
    str | None, optional("NAME", f"For several labels: {', '.join(TRANSFORMATIONS)}.")
]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, help="Folds to learn at once.")]
Folds = Annotated[int | None, optional("N", "How many folds; by default 5, or 3 of a large table.")]
Repeats = Annotated[int | None, optional("N", "How often the folds are dealt.")]
