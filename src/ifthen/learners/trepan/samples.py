"""The rows at a node: real ones, and then those that were drawn."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ifthen.data.tables import joined
from ifthen.data.target import Target
from ifthen.rules.table import Coded, Floats, Indices, Mask, Table, Values


class Drawn(NamedTuple):
    table: Table
    # The real row that each was made from. It also supplies the columns that are set aside.
    origins: Indices


@dataclass(frozen=True)
class Sample:
    table: Table
    origins: Indices
    target: Target
    weights: Floats
    n_real: int

    def __len__(self) -> int:
        return self.table.n_rows

    @property
    def real_rows(self) -> Indices:
        return self.origins[: self.n_real]

    @property
    def is_unanimous(self) -> bool:
        return bool((self.target.codes == self.target.codes[0]).all())

    def where(self, chosen: Mask) -> "Sample":
        rows, n_real = np.flatnonzero(chosen), int(chosen[: self.n_real].sum())
        table, target = self.table.take(rows), self.target.take(rows)
        return Sample(table, self.origins[rows], target, self.weights[rows], n_real)

    def with_drawn(self, drawn: Drawn, answers: Target, weights: Floats) -> "Sample":
        return replace(
            self,
            table=joined(self.table, drawn.table),
            origins=np.concatenate([self.origins, drawn.origins]),
            target=self.target.followed_by(answers),
            weights=np.concatenate([self.weights, weights]),
        )


def keys_of(values: Values) -> Floats:
    """Any column as numbers, with NaN for a gap."""
    return np.where(values.codes < 0, np.nan, values.codes) if isinstance(values, Coded) else values
