"""Typed rows: what rules are matched against and learned from."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifthen.rules.schema import Schema

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Coded:
    """Categories as positions in `values`, with -1 for a gap."""

    codes: Indices
    values: tuple[str, ...]

    def __getitem__(self, rows: Indices | Mask | slice) -> "Coded":
        return Coded(self.codes[rows], self.values)

    def counts(self) -> Indices:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]


# Numbers, and dates as seconds since 1970, are floats with NaN for a gap.
Values = Floats | Coded


@dataclass(frozen=True)
class Table:
    schema: Schema
    values: dict[str, Values]
    n_rows: int
    # Columns of the input that are not here, each with the reason.
    set_aside: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.n_rows

    def take(self, rows: Indices) -> "Table":
        taken = {name: values[rows] for name, values in self.values.items()}
        return replace(self, values=taken, n_rows=len(rows))


def gaps(values: Values) -> Mask:
    return values.codes < 0 if isinstance(values, Coded) else np.isnan(values)
