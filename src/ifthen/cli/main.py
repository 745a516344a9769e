"""The `ifthen` command."""

import io
import os
import sys
import warnings
from typing import Annotated

import typer

from ifthen import messages
from ifthen.cli import (
    check,
    compare,
    distill,
    evaluate,
    explain,
    export,
    learn,
    mine,
    predict,
    refit,
    report,
    resample,
    show,
    terminal,
)
from ifthen.version import VERSION

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS = (
    learn.learn,
    predict.predict,
    explain.explain,
    evaluate.evaluate,
    refit.refit,
    check.check,
    compare.compare,
    resample.resample,
    show.show,
    report.report,
    export.export,
    distill.distill,
    mine.mine,
)
for command in _COMMANDS:
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ifthen {VERSION}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Learn if-then rules that a person can read, check and deploy.

    \b
    ifthen learn churn.csv --target Churn -o churn.json
    ifthen predict churn.json new.csv -o scored.csv
    ifthen mine baskets.csv -o rules.csv
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    messages.name_flags = True
    try:
        with warnings.catch_warnings():
            terminal.show_remarks()
            _run()
    except BrokenPipeError:
        sys.exit(1)
    except Exception as error:
        if os.environ.get("IFTHEN_DEBUG"):
            raise
        terminal.say(f"Error: {_sentence(error)}", "red")
        sys.exit(1)
    finally:
        messages.name_flags = False


def _run() -> None:
    try:
        app(prog_name="ifthen")
    finally:
        _flush()


def _flush() -> None:
    """Meet a full disk or a closed pipe now. As Python exits, it would print the exception."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _sentence(error: Exception) -> str:
    if isinstance(error, messages.IfthenError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this table; use fewer rows or columns."
    if isinstance(error, OSError):
        return f"{error.strerror or error}."
    return f"ifthen failed unexpectedly with {error!r}; IFTHEN_DEBUG=1 shows where."
