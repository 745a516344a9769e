"""Rows of text cells that may differ in length, held flat so that work on them is vectorised."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ifthen.messages import IfthenError, count

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Rows:
    def __init__(self, lists: pa.Array, lines: Indices, source: str, unit: str = "line") -> None:
        self.cells = lists.flatten()
        self.widths: Indices = pc.list_value_length(lists).to_numpy().astype(np.intp)
        self.starts: Indices = np.cumsum(self.widths) - self.widths
        self.lines = lines  # Where each row begins in the file, from 1.
        self.source = source
        self.unit = unit

    def __len__(self) -> int:
        return len(self.widths)

    def row(self, index: int) -> list[str]:
        cells = self.cells.slice(self.starts[index], self.widths[index])
        return [cell.strip() for cell in cells.to_pylist()]

    def column(self, position: int, rows: Indices) -> pa.Array:
        """One cell of each row; null where the row is too short."""
        too_short = self.widths[rows] <= position
        return self.cells.take(pa.array(self.starts[rows] + position, mask=too_short))

    def place(self, index: int) -> str:
        return f"{self.unit} {self.lines[index]:,} of {self.source}"

    @cached_property
    def _is_filled(self) -> Mask:
        has_length: Mask = pc.binary_length(self.cells).to_numpy() > 0
        return has_length & ~as_mask(pc.utf8_is_space(self.cells))

    @cached_property
    def filled(self) -> Indices:
        """How many cells of each row are not blank."""
        return np.add.reduceat(self._is_filled, self.starts, dtype=np.int32).astype(np.intp)

    def filled_at(self, position: int, rows: Indices) -> Mask:
        """Which rows have something in this column."""
        present = self._is_filled.take(self.starts[rows] + position, mode="clip")
        return np.logical_and(present, self.widths[rows] > position)


def as_mask(booleans: pa.Array) -> Mask:
    return np.asarray(pc.fill_null(booleans, False).to_numpy(zero_copy_only=False))


def matches(texts: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(texts, pattern))


def with_rows(lists: pa.Array, where: Indices, rows: Iterable[list[str]]) -> pa.Array:
    """`lists` with some rows replaced. `where` rises."""
    if not len(where):
        return lists
    # One string a row takes far less memory than one a cell. Lines never hold a NUL.
    packed = pa.array(["\0".join(row) for row in rows], pa.string())
    order = np.arange(len(lists))
    order[where] = len(lists) + np.arange(len(where))
    return pa.chunked_array([lists, pc.split_pattern(packed, "\0")]).take(order).combine_chunks()


def ragged(rows: Rows, index: int, width: int, other_fix: str = "") -> IfthenError:
    found = int(rows.widths[index])
    fix = "quote values that hold the separator" if found > width else "add the missing ones"
    return IfthenError(
        f"There {'is' if found == 1 else 'are'} {count(found, 'field')} on {rows.place(index)}, "
        f"but the table has {count(width, 'column')}; {fix}{other_fix}."
    )


def unclosed_quote(line: int, name: str) -> IfthenError:
    return IfthenError(f"A quote on line {line:,} of {name} is not closed; close or remove it.")
