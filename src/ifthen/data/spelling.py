"""Choosing the decimal mark or the order of a date, where a cell could be read with either."""

import numpy as np

from ifthen.data.dates import moments_of
from ifthen.data.numbers import contain
from ifthen.data.overrides import Overrides
from ifthen.data.raw import Text, as_text
from ifthen.data.readings import Cells, Readings
from ifthen.data.sources import Source
from ifthen.messages import IfthenError, option, remark
from ifthen.rules.schema import Column, Kind

FIELDS = {"number": "decimal", "date": "date_order"}
_WORDS = {
    ".": "a decimal point",
    ",": "a decimal comma",
    "dmy": "the day first",
    "mdy": "the month first",
}


class Speller:
    """A source's columns help each other: 3,5 in one explains 1,234 in another."""

    def __init__(self, source: Source, overrides: Overrides) -> None:
        self._source = source
        self._overrides = overrides
        self._evident: dict[Kind, dict[str, str]] = {}

    def expected(self, column: Column) -> str | None:
        """What the user says, else what training saw."""
        field = FIELDS[column.kind]
        return getattr(self._overrides, field) or getattr(column, field) or None

    def choose(self, column: Column, cells: Cells) -> str:
        """One of the spellings that can read every cell."""
        readings, expected = cells.readings(column.kind), self.expected(column)
        first, *other = readings.fitting
        if expected is not None and expected in readings.fitting:
            return expected
        if not readings.contested.any():
            return first
        if not other:
            return self._against_expectation(column, cells, first)
        if hint := self._hint(column):
            return hint
        custom = self._customary(column.kind, cells)
        if custom is None or (custom == "." and self._may_be_grouped(cells)):
            raise _ambiguous(column, cells, readings)
        return custom

    def _against_expectation(self, column: Column, cells: Cells, only: str) -> str:
        """A file may have been saved in another locale, but a slip must not change other rows."""
        readings, expected = cells.readings(column.kind), self.expected(column)
        presumed = expected or self._hint(column) or self._customary(column.kind, cells)
        if presumed is None or presumed == only:
            return only
        misfits = np.isnan(readings.by_spelling[presumed])
        field = FIELDS[column.kind]
        if getattr(self._overrides, field) or misfits.sum() < max(2, len(misfits) / 10):
            row, text = cells.first(misfits)
            raise IfthenError(
                f"Column {column.name!r} should have {_WORDS[presumed]}, but row {row + 1:,} has "
                f"{text!r}; correct it, or give {option(field, only)} if all the rows are like it."
            )
        if expected:
            remark(f"Column {column.name!r} has {_WORDS[only]} here, unlike in training.")
        return only

    def _hint(self, column: Column) -> str | None:
        """The spelling of the other columns, if those that leave no doubt all agree."""
        kind = column.kind
        if kind not in self._evident:
            self._evident[kind] = {}
            for position, name in enumerate(self._source.names):
                raw = self._source.column(position)
                if isinstance(raw, Text) and (cells := Cells(raw, ())).likely_kind() == kind:
                    first, *other = cells.readings(kind).fitting
                    self._evident[kind] |= {} if other else {name: first}
        hints = {hint for name, hint in self._evident[kind].items() if name != column.name}
        return hints.pop() if len(hints) == 1 else None

    def _customary(self, kind: Kind, cells: Cells) -> str | None:
        """1.234 has a decimal point, and dotted dates put the day first."""
        contested = cells.texts.filter(cells.readings(kind).contested)
        if kind == "number":
            return None if contain(contested, ",") else "."
        return None if contain(contested, r"^\d\d?[/-]") else "dmy"

    def _may_be_grouped(self, cells: Cells) -> bool:
        """Semicolons come with decimal commas, and nobody writes 1.200 beside 950 to mean 1.2."""
        is_padded = contain(cells.texts, r"\.\d\d0") and contain(cells.texts, r"^-?[1-9]\d*$")
        return self._source.separator == ";" or is_padded


def _ambiguous(column: Column, cells: Cells, readings: Readings) -> IfthenError:
    row, text = cells.first(readings.contested)
    choices = []
    for spelling, values in readings.by_spelling.items():
        value = cells.per_row(values)[row]
        meant = str(moments_of(value))[:10] if column.kind == "date" else as_text(value)
        choices.append(f"{meant} ({option(FIELDS[column.kind], spelling)})")
    return IfthenError(
        f"In column {column.name!r}, {text!r} in row {row + 1:,} could be {' or '.join(choices)}; "
        "say which."
    )
