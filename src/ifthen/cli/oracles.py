"""From `--oracle` to a black box."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from operator import attrgetter
from pathlib import Path
from typing import Any

import joblib

from ifthen.formats.model_file import names_text
from ifthen.learners.trepan.oracle import described
from ifthen.messages import IfthenError
from ifthen.ruleset import load


@contextmanager
def running_users_code() -> Iterator[None]:
    """It may import from the current folder, and what it prints stays out of the results."""
    folder = str(Path.cwd())
    sys.path.insert(0, folder)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.path.remove(folder)


def load_oracle(name: str) -> Any:
    path = Path(name).expanduser()
    module, _, attribute = name.rpartition(":")
    if path.is_file() and path.suffix != ".py":
        return _from_file(path)
    if not module or not attribute:
        raise IfthenError(
            f"--oracle takes module:name, a joblib file or a saved model, and {name!r} is none."
        )
    try:
        return attrgetter(attribute)(importlib.import_module(module.removesuffix(".py")))
    except (Exception, SystemExit) as error:
        raise IfthenError(f"Importing {name} raised {described(error)}") from error


def _from_file(path: Path) -> Any:
    with path.open("rb") as stream:
        is_json = stream.read(100).lstrip().startswith(b"{")
    if is_json or path.suffix.lower() == ".json" or names_text(path):
        return load(path)
    try:
        return joblib.load(path)
    except Exception as error:
        raise IfthenError(f"Opening {path} with joblib raised {described(error)}") from error
