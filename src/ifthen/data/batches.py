"""Which columns can be read a batch at a time, and what is counted across the batches."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.categories import tidy
from ifthen.data.raw import Raw, as_coded
from ifthen.data.typist import answers_in
from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Indices, Values, gaps

_LARGEST_EXACT = 2**53


def reads_alike_in_parts(column: Column, stored: pa.DataType, parts: Iterable[pa.Array]) -> bool:
    """Whether no cell's meaning depends on other rows. `parts` are read only in case of doubt."""
    types = pa.types
    if types.is_nested(stored):
        return False
    if column.is_ordered:
        # All the rows of a text column have a say in its decimal mark or date order.
        kinds = (types.is_integer, types.is_floating, types.is_decimal, types.is_duration)
        is_number = any(is_kind(stored) for is_kind in kinds)
        is_flag = types.is_boolean(stored) and column.kind == "number"
        is_date = types.is_date(stored) or types.is_timestamp(stored)
        return bool(is_number or is_flag or is_date or types.is_null(stored))
    # Beside a gap, whole numbers become floats.
    return not types.is_integer(stored) or all(map(_fit_floats, parts))


def _fit_floats(integers: pa.Array) -> bool:
    return all(abs(end or 0) <= _LARGEST_EXACT for end in pc.min_max(integers).as_py().values())


@dataclass(frozen=True)
class _Counted(Coded):
    """Each category once, standing for `uses` rows."""

    uses: Indices

    def counts(self) -> Indices:
        return self.uses


class Tally:
    """Each column's gaps, and the uses of each spelling of its categories."""

    def __init__(self) -> None:
        self.gaps: Counter[str] = Counter()
        self._columns: dict[str, Column] = {}
        self._spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, column: Column, raw: Raw, values: Values) -> None:
        self.gaps[column.name] += int(np.count_nonzero(gaps(values)))
        if isinstance(values, Coded):
            spelt = as_coded(raw)
            # Truth values are counted as what they were taken to mean.
            coded = values if column.kind == "boolean" or answers_in(column) else spelt
            self._columns[column.name] = column
            for value, uses in zip(coded.values, coded.counts().tolist(), strict=True):
                self._spellings[column.name][value] += uses

    def categories(self) -> dict[str, Coded]:
        """Their values and counts are those of all the rows."""
        return {name: _tidied(c, self._spellings[name]) for name, c in self._columns.items()}


def _tidied(column: Column, spellings: Counter[str]) -> Coded:
    uses = np.array(list(spellings.values()), np.int64)
    spelt = _Counted(np.arange(len(uses)), tuple(spellings), uses)
    tidied = tidy(spelt, column.exact_case, column.missing)
    totals = np.bincount(tidied.codes + 1, uses, len(tidied.values) + 1)[1:].astype(np.int64)
    return _Counted(np.arange(len(totals)), tidied.values, totals)
