"""What the harness asks of a learner."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

from numpy.typing import ArrayLike

from benchmarks.tables import Table


class Outcome(NamedTuple):
    predictions: ArrayLike
    rules: int  # Without the default rule.
    conditions: int  # One for each interval end and each listed category.
    seconds: float  # CPU time of the fit alone.


class Learner(ABC):
    # The size of the untimed fit that precedes each table's timed ones; None for all rows.
    warm_up_rows: int | None = 2_000

    def __init__(self, name: str) -> None:
        self.name = name

    def start(self, peers: Path) -> None:  # noqa: B027
        """Get ready, or raise a BenchmarkError that says what to install."""

    def accepts(self, table: Table) -> bool:
        return True

    @abstractmethod
    def run(self, train: Table, test: Table) -> Outcome:
        """Fit on `train` and predict `test`."""
