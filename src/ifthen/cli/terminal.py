"""Results go to standard output; remarks and progress go to standard error."""

import shutil
import sys
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from ifthen import progress
from ifthen.messages import Remark

# This run's remarks, for `--json`.
remarks: list[str] = []


def width() -> int:
    return min(max(shutil.get_terminal_size().columns, 60), 120)


def wrapped(text: str, indent: str = "") -> str:
    options: dict[str, Any] = {"break_on_hyphens": False, "break_long_words": False}
    return textwrap.fill(_visible(text), width(), subsequent_indent=indent, **options)


def _visible(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def say(text: str, colour: str | None = None) -> None:
    """One line in a log, and wrapped between words on a terminal."""
    shown = typer.style(wrapped(text, "  "), fg=colour) if sys.stderr.isatty() else _visible(text)
    print(shown, file=sys.stderr)


def show_remarks() -> None:
    def show(message: Any, category: type[Warning], *_: Any, **__: Any) -> None:
        if issubclass(category, Remark) and str(message) not in remarks:
            remarks.append(str(message))
            say(f"Note: {message}", "yellow")

    remarks.clear()
    warnings.simplefilter("always", Remark)
    warnings.showwarning = show


@contextmanager
def working(activity: str) -> Iterator[None]:
    """Show progress on a terminal. A log is told only why a first run is slow."""
    told: set[str] = set()

    def announce(text: str) -> None:
        if text == progress.COMPILING and text not in told:
            told.add(text)
            say(f"{text}.")

    if not sys.stderr.isatty():
        with progress.listening(announce):
            yield
        return
    from rich.console import Console
    from rich.text import Text

    status = Console(stderr=True).status(Text(activity))
    with status, progress.listening(lambda text: status.update(Text(text))):
        yield


def print_json(result: dict[str, Any]) -> None:
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(result | {"remarks": remarks}), indent=1))
