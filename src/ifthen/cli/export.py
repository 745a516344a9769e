"""`ifthen export`."""

from pathlib import Path
from typing import Annotated

import typer

import ifthen
from ifthen import atomic
from ifthen.cli import options, terminal
from ifthen.cli.options import optional
from ifthen.messages import IfthenError, find_name

_FORMATS = ("sql", "pmml", "python", "text", "csv", "markdown")
_BY_SUFFIX = {"py": "python", "txt": "text", "rules": "text", "md": "markdown", "xml": "pmml"}
_SQL_OPTIONS = ("dialect", "table", "probabilities", "reasons", "typed", "prefix")


def export(
    context: typer.Context,
    model: options.ModelFile,
    to: Annotated[
        str | None, optional("FORMAT", f"One of {', '.join(_FORMATS)}; by default, as -o ends.")
    ] = None,
    output: Annotated[Path | None, optional("FILE", "Write it here.", "--output", "-o")] = None,
    dialect: Annotated[
        str | None, optional("NAME", "SQL: sqlite (the default), duckdb, postgres, or another.")
    ] = None,
    table: Annotated[str | None, optional("NAME", "SQL: give a whole query on this table.")] = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="SQL: add a column for each probability.")
    ] = False,
    reasons: Annotated[
        bool, typer.Option("--reasons", help="SQL: add the numbers of the rules that act.")
    ] = False,
    typed: Annotated[
        bool, typer.Option("--typed", help="SQL: the columns are clean and have their types.")
    ] = False,
    prefix: Annotated[
        str | None, optional("TEXT", "SQL: start the added columns' names so.")
    ] = None,
    verbatim: options.Verbatim = False,
) -> None:
    """Write a model as SQL, Python or PMML, or its rules as text or a table."""
    chosen = _format(to or ("sql" if dialect else None), output)
    if chosen != "sql" and (given := [name for name in _SQL_OPTIONS if context.params[name]]):
        raise IfthenError(f"--{given[0]} is for SQL only; Python and PMML give all that they can.")
    if output:
        atomic.require_place(output, [model])
    rules = ifthen.load(model)
    if chosen == "sql":
        more = {"probabilities": probabilities, "reasons": reasons, "typed": typed}
        text = rules.to_sql(dialect or "sqlite", table=table, prefix=prefix or "", **more) + "\n"
    elif chosen == "csv":
        text = rules.to_csv(verbatim=verbatim)
    else:
        text = f"{rules}\n" if chosen == "text" else getattr(rules, f"to_{chosen}")()
    if output is None:
        typer.get_binary_stream("stdout").write(text.encode())
        return
    with atomic.writing(output) as stream:
        stream.write(text.encode())
    terminal.say(f"Wrote {output}.")


def _format(named: str | None, output: Path | None) -> str:
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    if named is None and suffix not in (*_FORMATS, *_BY_SUFFIX):
        raise IfthenError(f"Name the format with --to: {', '.join(_FORMATS)}.")
    name = (named or suffix).lower()
    return find_name(_BY_SUFFIX.get(name, name), _FORMATS, "format")
