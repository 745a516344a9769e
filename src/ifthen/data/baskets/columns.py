"""A table's columns, looked at for what they may be: baskets, items, lists or flags."""

from collections.abc import Hashable
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ifthen.data.baskets.names import spelt
from ifthen.data.baskets.reading import Reading
from ifthen.data.categories import tidy
from ifthen.data.raw import as_coded
from ifthen.data.sources import Source, source_of
from ifthen.messages import IfthenError, count, find_name
from ifthen.rules.table import Coded, Indices


class Columns:
    def __init__(self, data: Any, reading: Reading) -> None:
        self.source: Source = source_of(data)
        self.reading, self.n_rows = reading, self.source.n_rows
        self._frame = data if isinstance(data, pd.DataFrame) else None
        self._positions = {name: at for at, name in enumerate(self.source.names)}
        self.overrides = reading.overrides(self.source.names)
        self.ignored, self.kept = (
            reading.ignored(self.source.names),
            reading.kept(self.source.names),
        )
        self.names = [name for name in self.source.names if name not in self.ignored]
        self.cells = cache(self._cells)

    def find(self, given: Any) -> str:
        """A column by its name, or by its position."""
        if str(given) in self._positions or not isinstance(given, Integral):
            return find_name(str(given), self.source.names)
        if not 0 <= int(given) < len(self._positions):
            raise IfthenError(
                f"There is no column {given} among {count(len(self._positions), 'column')}."
            )
        return self.source.names[int(given)]

    def label(self, name: str) -> Hashable:
        """A column as its owner knows it."""
        at = self._positions[name]
        if self._frame is not None:
            label: Hashable = self._frame.columns[at : at + 1].tolist()[0]
            return label
        return name if self.source.named else at

    def as_given(self, name: str) -> "pd.Series[Any] | None":
        return None if self._frame is None else self._frame.iloc[:, self._positions[name]]

    def keys(self, name: str) -> Indices:
        """Equal for the rows that have one value, and -1 for a gap."""
        return tidy(self.cells(name), True, self.overrides.gap_codes(name)).codes

    def items(self, name: str) -> tuple[list[Hashable], Indices]:
        given, gaps = self.as_given(name), self.overrides.gap_codes(name)
        if given is None:
            return spelt(self.cells(name), self.reading.exact, gaps)
        codes, values = pd.factorize(given)
        if not all(isinstance(value, str) for value in values) and not gaps:
            return values.tolist(), codes
        items, tidied = spelt(self.cells(name), self.reading.exact, gaps)
        return list(map(str, items)) if isinstance(values[0], str) else items, tidied

    def is_unique(self, name: str) -> bool:
        return bool(np.count_nonzero(self.cells(name).counts()) == self.n_rows)

    def _cells(self, name: str) -> Coded:
        return as_coded(self.source.column(self._positions[name]))
