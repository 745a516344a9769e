"""Rows laid out so that one of them can be compared with all the others quickly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search.bitsets import Bits, pack

Singles = NDArray[np.float32]
Bytes = NDArray[np.uint8]

# A category takes a bit in every row, so with more of them it is faster to compare codes.
_MOST_PACKED_CATEGORIES = 32


class Packed(NamedTuple):
    """Columns of few categories come first and are bits; the rest are numbers."""

    # [word, row]. A row differs from another in the bits of `probes` where their `marks` differ.
    marks: Bits
    probes: Bits
    # [word, row], with a bit for each column that has gaps.
    known: Bits
    n_complete: int
    # Sets of rows, of which the first is every row, and which one holds a column's known rows.
    row_sets: Bits
    known_sets: Indices
    # The rows that share a row's category are in set `first_sets[column] + codes[column, row]`.
    first_sets: Indices
    codes: Bytes
    # [column, row], scaled so that the difference is the distance between two, up to 1.
    numbers: Singles


def pack_columns(columns: Singles, continuous: Mask) -> tuple[Packed, Indices]:
    """Also gives the position in `columns` of each packed column."""
    coded, numbers = {}, {}
    for position, column in enumerate(columns):
        if continuous[position]:
            numbers[position] = scaled(column)
        elif len(categories := _categories(column)) > _MOST_PACKED_CATEGORIES:
            codes = categories.searchsorted(column)
            numbers[position] = np.where(np.isnan(column), np.nan, codes).astype(np.float32)
        else:
            coded[position] = column == categories[:, None]
    order = np.array([*coded, *numbers], np.intp)
    known = ~np.isnan(columns)[order]
    return _packed(list(coded.values()), list(numbers.values()), known), order


def _packed(coded: list[Mask], numbers: list[Singles], known: Mask) -> Packed:
    """Each of `coded` is [category, row]."""
    n_rows = known.shape[1]
    has_gaps = ~known.all(axis=1)
    families = [np.ones((1, n_rows), np.bool_), known[has_gaps], *coded]
    bits = [_marks_and_probes(members) for members in coded]
    return Packed(
        marks=_by_row([mark for marks, _ in bits for mark in marks], n_rows),
        probes=_by_row([probe for _, probes in bits for probe in probes], n_rows),
        known=_by_row(list(known[has_gaps]), n_rows),
        n_complete=int(np.count_nonzero(~has_gaps)),
        row_sets=np.array([pack(rows) for family in families for rows in family]),
        known_sets=np.where(has_gaps, has_gaps.cumsum(), 0),
        first_sets=np.cumsum(list(map(len, families)))[1:-1],
        codes=np.array(list(map(_codes, coded)), np.uint8).reshape(-1, n_rows),
        numbers=np.array(numbers, np.float32).reshape(-1, n_rows),
    )


def _categories(column: Singles) -> Singles:
    return np.unique(column[~np.isnan(column)])


def scaled(column: Singles | Floats) -> Singles:
    """From 0 to 1, with infinities at the ends."""
    finite = column[np.isfinite(column)].astype(np.float64)
    low, span = (finite.min(), np.ptp(finite)) if len(finite) else (0, 0)
    return np.clip((column.astype(np.float64) - low) / (span or 1), 0, 1).astype(np.float32)


def _codes(members: Mask) -> Bytes:
    """Each row's category, given each category's rows. A gap gets 0."""
    codes = np.arange(len(members), dtype=np.uint8)[:, None]
    return np.asarray((members * codes).sum(axis=0, dtype=np.uint8))


def _marks_and_probes(members: Mask) -> tuple[Mask, Mask]:
    """A row marks its own category and probes the others, so a gap differs from nothing."""
    known = members.any(axis=0, keepdims=True)
    if len(members) == 2 and known.all():
        return members[:1], np.asarray(known)
    return members, known & ~members


def _by_row(bits: list[Mask], n_rows: int) -> Bits:
    words = np.zeros((-(-len(bits) // 64), n_rows), np.uint64)
    for position, bit in enumerate(bits):
        words[position // 64] |= bit.astype(np.uint64) << np.uint64(position % 64)
    return words
