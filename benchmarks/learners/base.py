"""What the harness asks of a learner."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from numpy.typing import ArrayLike

from benchmarks import BenchmarkError
from benchmarks.tables import Table


class Outcome(NamedTuple):
    predictions: ArrayLike
    rules: int  # Without the default rule.
    conditions: int  # One for each interval end and each listed category.
    seconds: float  # CPU time of the fit alone.
    probabilities: pd.DataFrame | None = None  # A column for each class that the model knows.


class Learner(ABC):
    # The size of the untimed fit that precedes each table's timed ones; None for all rows.
    warm_up_rows: int | None = 2_000
    regresses = False

    def __init__(self, name: str) -> None:
        self.name = name

    def start(self, peers: Path) -> None:  # noqa: B027
        """Get ready, or raise a BenchmarkError that says what to install."""

    def accepts(self, table: Table) -> bool:
        return table.has_classes or self.regresses

    @abstractmethod
    def run(self, train: Table, test: Table) -> Outcome:
        """Fit on `train` and predict `test`."""


class Imported(Learner):
    """A peer that is installed beside ifthen and runs in this process."""

    packages: tuple[str, ...]

    def start(self, peers: Path) -> None:
        if missing := " ".join(name for name in self.packages if find_spec(name) is None):
            raise BenchmarkError(f"{self.name} cannot run. Get it with: pip install {missing}")


def probabilities(model, X: pd.DataFrame) -> pd.DataFrame | None:
    if not hasattr(model, "predict_proba"):
        return None
    return pd.DataFrame(model.predict_proba(X), columns=model.classes_)


def timed(function: Callable, *args: object, **settings: object) -> tuple:
    """The result of a call, and its CPU seconds."""
    start = time.process_time()
    return function(*args, **settings), time.process_time() - start
