"""The ways in which a column of text can be read as numbers or as dates."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.dates import date_readings
from ifthen.data.numbers import are_codes, contain, number_readings
from ifthen.data.raw import Text
from ifthen.rules.schema import Kind
from ifthen.rules.table import Floats, Indices, Mask

# These are gaps among numbers, dates and booleans only. Among text, NA may be North America.
GAP_MARKERS = frozenset(
    "|?|.|-|--|---|\u2013|\u2014|\\n|<na>|na|n/a|n.a.|nan|nat|nil|none|null|missing|unknown|"  # noqa: SIM905
    "not available|#n/a|#div/0!|#name?|#null!|#num!|#ref!|#value!".split("|")
)


class Readings(NamedTuple):
    # The cells' values under each spelling; NaN where unreadable.
    by_spelling: dict[str, Floats]
    # The spellings that read the most cells, and the cells that even they cannot read.
    fitting: list[str]
    unreadable: Mask
    # The cells that have a different value under each spelling.
    contested: Mask


class Cells:
    """The distinct cells of a text column that are not gaps."""

    def __init__(self, text: Text, missing: Iterable[str], decimal: str | None = None) -> None:
        trimmed = pc.utf8_trim_whitespace(text.values)
        gaps = pa.array(GAP_MARKERS | {code.strip().lower() for code in missing}, trimmed.type)
        self._codes = text.codes
        self._decimal = decimal
        self._known = ~np.asarray(pc.is_in(pc.utf8_lower(trimmed), gaps))
        self._readings: dict[Kind, Readings] = {}
        self.texts: pa.Array = trimmed.filter(self._known)

    @cached_property
    def uses(self) -> Indices:
        return np.bincount(self._codes + 1, minlength=len(self._known) + 1)[1:].compress(
            self._known
        )

    def readings(self, kind: Kind) -> Readings:
        if kind not in self._readings:
            self._readings[kind] = self._read(self.texts, kind)
        return self._readings[kind]

    def likely_kind(self) -> Kind | None:
        """Number or date, if every cell is one, or so many are that the rest must be slips."""
        if not len(self.texts) or not contain(self.texts, r"\p{Nd}"):
            return None
        kinds: tuple[Kind, ...] = ("number", "date")
        return next((kind for kind in kinds if self._is_mostly(kind)), None)

    def are_codes(self) -> bool:
        return are_codes(self.texts)

    def first(self, chosen: Mask) -> tuple[int, str]:
        """The first row that holds a chosen cell, and that cell."""
        positions = self.per_row(np.where(chosen, np.arange(len(chosen)), np.nan))
        row = int(np.argmax(~np.isnan(positions)))
        return row, self.texts[int(positions[row])].as_py()

    def per_row(self, values: Floats) -> Floats:
        every = np.full(len(self._known) + 1, np.nan)
        every[:-1][self._known] = values
        return every.take(self._codes)

    def _read(self, texts: pa.Array, kind: Kind) -> Readings:
        return _compared(
            date_readings(texts) if kind == "date" else number_readings(texts, self._decimal)
        )

    def _is_mostly(self, kind: Kind) -> bool:
        # A glance is enough to rule out a million names.
        if len(self.texts) > 10_000 and self._read(self.texts[:1000], kind).unreadable.all():
            return False
        unreadable = self.readings(kind).unreadable
        n_strays = int(unreadable.sum())
        if n_strays == 0:
            return True
        # A few values, such as 1, 2 and 3+, are categories.
        if len(unreadable) - n_strays <= 10:
            return False
        return n_strays <= 3 or bool(self.uses[unreadable].sum() <= 0.05 * self.uses.sum())


def _compared(by_spelling: dict[str, Floats]) -> Readings:
    unreadable = {spelling: np.isnan(values) for spelling, values in by_spelling.items()}
    fewest = min(unreadable.values(), key=np.count_nonzero)
    fitting = [spelling for spelling, mask in unreadable.items() if np.array_equal(mask, fewest)]
    every = list(by_spelling.values())
    return Readings(by_spelling, fitting, fewest, (every[0] < every[-1]) | (every[0] > every[-1]))
