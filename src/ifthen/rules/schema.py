"""What the input columns are, and how their values are spelt."""

import re
import unicodedata
from typing import Literal

from ifthen.rules.plain import Plain

Kind = Literal["number", "category", "boolean", "date"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy"]

BOOLEANS = ("false", "true")
WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


class Column(Plain, frozen=True):
    name: str
    kind: Kind
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    # Values that stand for a gap, beside blanks and the usual markers.
    missing: tuple[str, ...] = ()
    # Whether "Aa" and "AA" are different categories.
    exact_case: bool = False
    # What training saw, so that new data can be compared with it.
    categories: tuple[str, ...] = ()
    complete: bool = False

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("number", "date")


class Schema(Plain, frozen=True):
    columns: tuple[Column, ...]
    # Every input in training order, with those set aside. It lines up input that has no names.
    inputs: tuple[str, ...] = ()
    named: bool = True

    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def category_key(value: str, exact_case: bool = False) -> str:
    """What the spellings of one category have in common."""
    key = " ".join(unicodedata.normalize("NFKC", value).split())
    if key.endswith("0") and (whole := WHOLE_NUMBER.fullmatch(key)):
        return whole[1]
    return key if exact_case else key.casefold().removesuffix(".") or key
