"""The rows of a file, which may be lists with a title and a header above them and notes below."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa

from ifthen.data.baskets.columns import Columns
from ifthen.data.baskets.grid import (
    MARKS,
    SAMPLE_CELLS,
    SAMPLE_ROWS,
    Grid,
    are_lists,
    left_out,
    wander,
)
from ifthen.data.baskets.long import joined
from ifthen.data.baskets.names import are_item_slots, are_numbered, spelt
from ifthen.data.baskets.padding import dropped_padding
from ifthen.data.baskets.reading import Reading
from ifthen.data.baskets.stored import Baskets, without_gaps, without_unused
from ifthen.data.files import Layout
from ifthen.data.files.delimited import SPACES, unquoted
from ifthen.data.files.finder import NOTE, describe
from ifthen.data.files.header import is_figure, is_word
from ifthen.data.files.rows import Indices, Rows, matches
from ifthen.data.labels.separating import look_like_lists
from ifthen.data.overrides import find_names
from ifthen.data.raw import as_coded, from_arrow
from ifthen.data.sources import arrow_source
from ifthen.messages import count, option, remark

_MOST_TITLES = 10


class Page:
    def __init__(self, rows: Rows, layout: Layout) -> None:
        self._rows, self._header = rows, layout.header
        self._filled = np.flatnonzero(rows.filled)
        first = self._filled[:SAMPLE_ROWS]
        first = first[: max(int((rows.filled[first].cumsum() <= SAMPLE_CELLS).sum()), 20)]
        self._grid = grid = Grid([rows.row(index) for index in first])
        self._start = start = 0 if layout.skip is not None else self._n_titles()
        self._is_padded = len(set(rows.widths[first[start:]].tolist())) == 1
        self._is_named = self._has_header() if layout.header is None else layout.header
        self._body = grid.rows[start + self._is_named :]
        self.has_only_numbers = all(map(str.isdecimal, filter(None, chain(*self._body))))

    def lists_items(self, reading: Reading, separator: str | None) -> bool:
        if reading.item is not None or reading.layout == "long" or self.has_packed_cells():
            return False
        if reading.layout == "lists":
            return True
        first, widths = self._grid.rows[self._start], set(map(len, self._body))
        if widths == {2} and (self._is_named or self._may_be_long()):
            return False
        if widths <= {1} and len(first) == 1:
            return True
        if separator == SPACES and self.has_only_numbers and not self._is_named:
            # A FIMI file need not be sorted, but it does not repeat an item.
            return len(widths) > 1 or all(len(set(row)) == len(row) for row in self._body)
        if self._is_named and are_item_slots(first):
            return True
        is_caption = len(first) <= 2 and len(first) < max(widths, default=0)
        are_positions = are_numbered(first) and (len(widths) > 1 or not self.has_only_numbers)
        has_names = self._is_named and not is_caption and not are_positions
        return are_lists(self._body, has_names, self._is_padded)

    def starts_with_data(self) -> bool:
        """A narrow table of text would otherwise lose its first row to the header."""
        first = self._grid.rows[self._start]
        if self._header is not None or self._is_named or len(first) > 2:
            return False
        return not self._grid.is_novel(self._start) or self._grid.shares_a_part(self._start)

    def baskets(self, reading: Reading) -> Baskets:
        rows, body = self._rows, self._rows_of_baskets()
        header = rows.row(self._filled[self._start]) if self._is_named else []
        names = [name or f"x{at}" for at, name in enumerate(header)]
        names += [f"x{at}" for at in range(len(names), int(rows.widths.max()))]
        unwanted = left_out(names, self._body, reading)
        wanted = np.repeat(np.isin(np.arange(len(rows)), body), rows.widths)
        if unwanted:
            wanted &= ~np.isin(np.arange(len(wanted)) - rows.starts.repeat(rows.widths), unwanted)
        sizes = np.add.reduceat(wanted, rows.starts, dtype=np.int64)[body]
        cells = as_coded(from_arrow(unquoted(rows.cells.filter(pa.array(wanted)))))
        padding = dropped_padding(self._grid.padding, reading.exact)
        gaps = (*padding, *reading.overrides(names).missing.get(None, ()))
        items, codes = spelt(cells, reading.exact, gaps)
        baskets = without_unused(without_gaps(items, sizes, codes))
        keys = sorted(find_names(reading.basket_columns, names))
        if not keys:
            return baskets
        table = pa.table({key: unquoted(rows.column(names.index(key), body)) for key in keys})
        return joined(baskets, Columns(arrow_source(table), Reading()), keys)

    def _has_header(self) -> bool:
        grid, below = self._grid, self._grid.rows[self._start + 1 :]
        if grid.is_header(self._start) or not grid.may_be_header(self._start):
            return grid.is_header(self._start)
        if grid.shares_a_part(self._start):
            return False
        # Among rare items, a first basket of new ones is nothing special.
        has_figures = any(map(is_figure, chain(*below)))
        return grid.is_repetitive or has_figures or (self._is_padded and not wander(below))

    def _rows_of_baskets(self) -> Indices:
        rows, filled, start = self._rows, self._filled, self._start
        first, end = filled[start], len(filled) - self._n_notes()
        if start:
            remark(
                f"Left out the text above the baskets: {describe(rows, filled[:start])}; "
                f"{option('skip')} sets how many {rows.unit}s to skip."
            )
        if self._header is None and self._is_named:
            remark(f"Read {rows.place(first)} as names; give {option('header', False)} if not.")
        elif self._header is None and self._grid.is_repetitive and self._grid.is_novel(start):
            remark(f"Read {rows.place(first)} as a basket; give {option('header', True)} if not.")
        if end < len(filled):
            remark(f"Left out the notes below the baskets: {describe(rows, filled[end:])}.")
        body = filled[start + self._is_named : end]
        if len(body) and (n_empty := int(body[-1] - body[0]) + 1 - len(body)):
            remark(f"Left out {count(n_empty, 'empty row')} of {rows.source}.")
        return self._without_repeats_of(first, body) if self._is_named else body

    def _without_repeats_of(self, header: int, body: Indices) -> Indices:
        rows, names = self._rows, self._rows.row(header)
        alike = body[matches(rows.column(0, body), rf"^\W*{re.escape(names[0])}\s*$")]
        repeats = [index for index in alike.tolist() if rows.row(index)[1:] == names[1:]]
        if repeats:
            remark(f"Left out repeats of the header: {describe(rows, repeats)}.")
        return np.setdiff1d(body, np.array(repeats, np.intp))

    def _n_titles(self) -> int:
        """First rows that share nothing with the rest, if something more sets them apart."""
        grid, found = self._grid, 0
        for at, row in enumerate(grid.rows[:-2][:_MOST_TITLES]):
            if grid.is_header(at) or grid.rows.count(row) > 1 or not grid.is_novel(at):
                break
            if grid.shares_a_part(at):
                break
            stands_out = any(map(is_word, row)) and (grid.is_repetitive or len(row) == 1)
            is_spaced = stands_out and self._filled[at + 1] > self._filled[at] + 1
            is_narrower = len(row) < len(grid.rows[at + 1]) and grid.is_repetitive
            is_headed = grid.is_header(at + 1) or (grid.may_be_header(at + 1) and is_narrower)
            is_short = len(row) <= 2 or not grid.may_be_header(at)
            if is_short and (is_spaced or is_headed or _is_prose(row)):
                found = at + 1
        return found

    def _n_notes(self) -> int:
        """Last rows of unknown words, from a blank row or a line such as `Source: ...` on."""
        found = 0
        for n in range(1, min(_MOST_TITLES, len(self._filled) - self._start - 2)):
            row = Grid([self._rows.row(self._filled[-n])]).rows[0]
            is_sampled = len(self._filled) - n < len(self._grid.rows)
            if any(self._grid.uses[cell] > is_sampled and is_word(cell) for cell in row):
                break
            is_spaced = self._filled[-n] > self._filled[-n - 1] + 1
            if any(map(is_word, row)) and (is_spaced or NOTE.match(row[0])):
                found = n
        return found

    def has_packed_cells(self) -> bool:
        """Whether each row has its items together in one cell."""
        cells = [row[-1] for row in self._body if row]
        is_even = len({len(row) for row in self._body if len(row) > 1}) <= 1
        return (
            is_even and any(map(MARKS.search, cells)) and look_like_lists(cells, [1] * len(cells))
        )

    def _may_be_long(self) -> bool:
        firsts, seconds = zip(*self._body, strict=True)
        shared = set(firsts) & set(seconds)
        is_apart = self.has_only_numbers or 2 * len(shared) < len(set(firsts))
        return len(set(firsts)) < len(firsts) and is_apart


def _is_prose(row: Sequence[str]) -> bool:
    return bool(row) and bool(NOTE.match(row[0]) or ": " in row[0] or row[0].count(" ") >= 4)
