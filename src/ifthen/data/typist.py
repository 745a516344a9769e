"""The one place that decides what kind of values a column holds, and reads them as such."""

from typing import Any

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from ifthen.data import categories
from ifthen.data.dates import OFFSET, ZONES_REMARK, date_readings, seconds_of
from ifthen.data.numbers import contain, number_readings
from ifthen.data.overrides import Overrides
from ifthen.data.raw import Raw, Text, as_coded, as_unread_text
from ifthen.data.readings import GAP_MARKERS, Cells
from ifthen.data.sources import Source
from ifthen.data.spelling import FIELDS, Speller
from ifthen.messages import IfthenError, listing, option, remark
from ifthen.rules.schema import BOOLEANS, Column, category_key
from ifthen.rules.table import Coded, Floats, Values

TRUTH = dict.fromkeys(("false", "f", "no", "n", "0"), "false") | dict.fromkeys(
    ("true", "t", "yes", "y", "1"), "true"
)


class Typist:
    def __init__(self, source: Source, overrides: Overrides | None = None) -> None:
        self._source = source
        self._overrides = overrides or Overrides()
        self._speller = Speller(source, self._overrides)

    def infer(self, position: int) -> tuple[Column, Values]:
        """Guess what a column is, and read it."""
        name, raw = self._source.names[position], self._source.column(position)
        noted = dict(self._source.spellings.get(name, {}))
        missing = (*noted.pop("missing", ()), *self._overrides.gap_codes(name))
        column = Column(name, "number", missing=missing, **noted)
        if name in self._overrides.categorical:
            return _declared_categories(column, as_coded(raw))
        if name in self._overrides.numeric:
            return self._ordered(column, raw)
        if isinstance(raw, Coded):
            return _declared_categories(column, raw)
        if isinstance(raw, Text):
            return self._infer_text(column, raw)
        return self._ordered(replace(column, kind="date") if raw.dtype.kind == "M" else column, raw)

    def conform(self, position: int, column: Column) -> Values:
        """Read a column as `column` says, whatever this batch of it looks like."""
        return self.conformed(position, column)[1]

    def conformed(self, position: int, column: Column) -> tuple[Column, Values]:
        """The column too, with the gap codes and the spelling that it was read by."""
        raw, name = self._source.column(position), self._source.names[position]
        if extra := self._overrides.gap_codes(name):
            column = replace(column, missing=tuple(dict.fromkeys(column.missing + extra)))
        if column.is_ordered:
            return self._ordered(column, raw)
        if column.kind == "boolean":
            return column, _booleans(column, as_coded(raw))
        if isinstance(raw, np.ndarray):
            _require_intact_codes(column, raw)
        answers = _as_answers(column, as_coded(raw))
        return column, categories.tidy(answers, column.exact_case, column.missing)

    def _infer_text(self, column: Column, text: Text) -> tuple[Column, Values]:
        cells = self._cells(column, text)
        kind = cells.likely_kind()
        if kind == "number" and cells.are_codes():
            remark(
                f"Column {column.name!r} has leading zeros or very many digits, so it is read as "
                f"codes; {option('numeric', column.name)} reads it as numbers."
            )
        elif kind is not None:
            return self._read_cells(replace(column, kind=kind), cells, guessed=True)
        if len(cells.texts) <= 8 and categories.are_booleans(
            map(category_key, cells.texts.tolist())
        ):
            column = replace(column, kind="boolean")
            return column, _booleans(column, as_coded(text))
        return _typed_categories(column, as_coded(text))

    def _ordered(self, column: Column, raw: Raw) -> tuple[Column, Floats]:
        if isinstance(raw, Coded) and raw.values == BOOLEANS and column.kind == "number":
            raw = np.where(raw.codes < 0, np.nan, raw.codes)
        if not isinstance(raw, np.ndarray):
            return self._read_cells(column, self._cells(column, as_unread_text(raw)))
        has_dates = raw.dtype.kind == "M"
        values = seconds_of(raw) if has_dates else raw.astype(np.float64, copy=False)
        if has_dates != (column.kind == "date") and not np.isnan(values).all():
            found = "dates" if has_dates else "numbers"
            raise IfthenError(f"Column {column.name!r} should hold {column.kind}s, not {found}.")
        return column, _without_codes(column, values)

    def _cells(self, column: Column, text: Text) -> Cells:
        return Cells(text, column.missing, self._speller.expected(column))

    def _read_cells(
        self, column: Column, cells: Cells, guessed: bool = False
    ) -> tuple[Column, Floats]:
        readings = cells.readings(column.kind)
        if readings.unreadable.any():
            raise _stray(column, cells, guessed)
        spelling = self._speller.choose(column, cells)
        # Only a spelling that made a difference is worth remembering.
        made_a_difference = len(readings.fitting) == 1 or readings.contested.any()
        if made_a_difference and (spelling != "." or contain(cells.texts, ",")):
            column = replace(column, **{FIELDS[column.kind]: spelling})
        if column.kind == "date" and contain(cells.texts, OFFSET):
            remark(ZONES_REMARK)
        return column, _without_codes(column, cells.per_row(readings.by_spelling[spelling]))


def code_values(column: Column) -> Floats:
    """The number, or seconds, of each gap code; NaN for one that is only text."""
    texts, spelling = pa.array(column.missing), getattr(column, FIELDS[column.kind])
    readings = date_readings(texts) if column.kind == "date" else number_readings(texts, spelling)
    codes = np.full(len(texts), np.nan)
    for reading in (readings.get(spelling, codes), *readings.values()):
        codes = np.where(np.isnan(codes), reading, codes)
    return codes


def _without_codes(column: Column, values: Floats) -> Floats:
    """Gap codes are compared by value, since -200 is also written -200.0."""
    if not column.missing:
        return values
    return np.where(np.isin(values, code_values(column)), np.nan, values)


def _declared_categories(column: Column, coded: Coded) -> tuple[Column, Coded]:
    """Whoever declares both `a` and `A` means two categories."""
    tidied = categories.tidy(coded, False, column.missing)
    if len(tidied.values) < len(coded.values) and categories.case_twins(coded.values):
        column = replace(column, kind="category", exact_case=True)
        return column, categories.tidy(coded, True, column.missing)
    if len(tidied.values) <= 2 and categories.are_booleans(map(str.lower, tidied.values)):
        column = replace(column, kind="boolean")
        return column, _booleans(column, tidied)
    return replace(column, kind="category"), tidied


def _typed_categories(column: Column, coded: Coded) -> tuple[Column, Coded]:
    tidied = categories.tidy(coded, False, column.missing)
    twins = len(tidied.values) < len(coded.values) and categories.case_twins(coded.values)
    if twins and categories.are_genotypes(coded.values):
        return _declared_categories(column, coded)
    if twins:
        remark(
            f"In column {column.name!r}, spellings such as {listing(twins)} count as one; "
            f"{option('categorical', column.name)} keeps them apart."
        )
    return replace(column, kind="category"), tidied


def _booleans(column: Column, coded: Coded) -> Coded:
    gaps = GAP_MARKERS | set(map(category_key, column.missing))
    keys = list(map(category_key, coded.values))
    for key, value, uses in zip(keys, coded.values, coded.counts(), strict=True):
        if uses and key not in TRUTH and key not in gaps:
            raise IfthenError(f"Column {column.name!r} should be true or false, not {value!r}.")
    truths = ["" if key in gaps else TRUTH.get(key, "") for key in keys]
    return categories.recode(coded, truths, BOOLEANS, BOOLEANS)


def answers_in(column: Column) -> dict[str, str]:
    """If its categories are such as yes and no, the one that each of true and false stands for."""
    if len(column.categories) != 2:
        return {}
    words = {TRUTH.get(category_key(word), ""): word for word in column.categories}
    return words if words.keys() == set(BOOLEANS) else {}


def _as_answers(column: Column, coded: Coded) -> Coded:
    """Other tools turn yes and no into booleans, which then stand for those words again."""
    if words := answers_in(column):
        return Coded(coded.codes, tuple(words.get(category_key(v), v) for v in coded.values))
    return coded


def _require_intact_codes(column: Column, raw: Any) -> None:
    padded = (value for value in column.categories if value.isdigit() and value[0] == "0")
    lost = next((value for value in padded if len(value) > 1), None)
    if lost and raw.dtype.kind != "M" and not np.isnan(raw).all():
        raise IfthenError(
            f"Column {column.name!r} should hold codes such as {lost!r}, but it holds numbers, "
            "which have lost their leading zeros; read it as text."
        )


def _stray(column: Column, cells: Cells, guessed: bool) -> IfthenError:
    row, text = cells.first(cells.readings(column.kind).unreadable)
    other = f", or read the column as text with {option('categorical', column.name)}"
    return IfthenError(
        f"Column {column.name!r} holds {column.kind}s, but row {row + 1:,} has {listing([text])}; "
        f"correct it, or call it a gap with {option('missing', text[:40])}{other * guessed}."
    )
