"""Tell the rows of a table from what people write around it, and say what is left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from ifthen.data.files.header import Sample, filled, find_start, is_word
from ifthen.data.files.layout import Layout
from ifthen.data.files.rows import Indices, Rows, as_mask, ragged
from ifthen.data.files.source import check_cells, no_table
from ifthen.messages import count, listing, option, remark

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|totale?|average|mean):?", re.I)
NOTE = re.compile(r"(sources?|notes?) ?:|[*©]|# |```|\(\d+ rows", re.I)
_UNIT_MARK = re.compile(r"[(\[].*[)\]]|-+|units?:?", re.I)
_MOST_NOTES = 50


@dataclass
class Region:
    """Where a table lies. `names` goes with `columns`, and is blank where the file has none."""

    rows: Indices
    named: bool
    columns: list[int] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def announce(self) -> None:
        for text in self.remarks:
            remark(text)


def find_table(rows: Rows, layout: Layout) -> Region:
    if not len(rows) or not rows.filled.any():
        raise no_table(rows.source, layout.skip)
    sample = Sample(rows)
    start, named = find_start(sample, layout)
    first = sample.indices[start]
    header = sample.rows[start] if named else []
    below = np.arange(first + named, len(rows))
    region = Region(below[rows.filled[below] > 0], named)
    region.remarks += _remarks_on_start(rows, sample, start, named, layout)

    def leave_out(found: Indices, what: str) -> None:
        if len(found):
            region.remarks.append(f"Left out {what}: {describe(rows, found)}.")
            region.rows = np.setdiff1d(region.rows, found, assume_unique=True)

    leave_out(_repeated_headers(rows, region.rows, header), "repeats of the header")
    if named:
        leave_out(_units(rows, region.rows, sample), "the units under the header")
    leave_out(_notes(rows, region.rows, sample), "the notes below the table")
    leave_out(_totals(rows, region.rows, sample), "the totals")
    region.remarks += _remarks_on_empty_rows(rows, below, sample)
    _choose_columns(rows, region, header or [""] * sample.width)
    return region


def describe(rows: Rows, found: Sequence[int] | Indices) -> str:
    text = listing([" ".join(filter(None, rows.row(found[0])))])
    more = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
    return f"{rows.place(found[0])} ({text}){more}"


def _remarks_on_start(
    rows: Rows, sample: Sample, start: int, named: bool, layout: Layout
) -> list[str]:
    remarks = []
    if start:
        remarks.append(
            f"Left out the text above the table: {describe(rows, sample.indices[:start])}; "
            f"{option('skip')} sets how many {rows.unit}s to skip."
        )
    place = rows.place(sample.indices[start])
    if layout.header is None and not named:
        remarks.append(
            f"Read {place} as data and named the columns x0, x1, ...; "
            f"give {option('header', True)} if it holds their names."
        )
    elif layout.header is None and sample.is_doubtful_header(sample.rows[start], layout):
        remarks.append(
            f"Read {place} as column names; give {option('header', False)} if it is data."
        )
    return remarks


def _remarks_on_empty_rows(rows: Rows, below: Indices, sample: Sample) -> list[str]:
    """A blank line is no row, unless the table has just one column."""
    empty = (rows.filled[below] == 0) & (rows.widths[below] >= min(2, sample.width))
    number = int(empty.sum())
    return [f"Left out {count(number, 'empty row')} of {rows.source}."] if number else []


def _repeated_headers(rows: Rows, body: Indices, header: list[str]) -> Indices:
    if filled(header) < 2:
        return body[:0]
    for position, name in enumerate(header):
        if name and len(body):
            cells = pc.utf8_trim(rows.column(position, body), " \t\ufeff")
            body = body[as_mask(pc.equal(cells, name))]
    return body


def _units(rows: Rows, body: Indices, sample: Sample) -> Indices:
    """A first row with words or dashes over the figures, and nothing of note elsewhere."""
    if len(body) < 2:
        return body[:0]
    row = rows.row(body[0])
    units = [cell for at, cell in enumerate(row) if at in sample.numeric and cell]
    others = [cell for at, cell in enumerate(row) if at not in sample.numeric and cell]
    is_units = all(is_word(cell) or not cell.strip("-") for cell in units)
    is_units &= all(map(_UNIT_MARK.fullmatch, others)) and not sample.has_common_word(row)
    # A lone word is more likely an odd value, unless it is in brackets.
    return body[: int(is_units and (len(units) > 1 or any(map(_UNIT_MARK.fullmatch, units))))]


def _notes(rows: Rows, body: Indices, sample: Sample) -> Indices:
    """The last rows, if they are unlike data and something besides their gaps sets them apart."""
    start = len(body)
    while start > max(1, len(body) - _MOST_NOTES) and _may_be_note(rows, body[start - 1], sample):
        start -= 1
    for at in range(start, len(body)):
        row = rows.row(body[at])
        after_blank = body[at] > body[at - 1] + 1 and not rows.filled[body[at] - 1]
        is_prose = len(row) < sample.width and (len(row) == 1 or " " in row[0])
        if after_blank or is_prose or NOTE.match(next(filter(None, row))):
            return body[at:]
        if sample.misfits(row):
            # Notes scattered over the columns begin where rows get emptier than any row of data.
            emptier = rows.filled[body[start:at]] < rows.filled[body[:start]].min()
            return body[start if emptier.all() else at :]
    return body[:0]


def _may_be_note(rows: Rows, index: int, sample: Sample) -> bool:
    row = rows.row(index)
    if sample.breadth < 2 or sample.is_data(row) or sample.has_common_word(row):
        return False
    return not sample.is_wide(row) or NOTE.match(row[0]) is not None


def _totals(rows: Rows, body: Indices, sample: Sample) -> Indices:
    """Last rows of figures whose only word is one like "Total", which no other row has."""
    start = len(body)
    while start > max(1, len(body) - _MOST_NOTES):
        row = rows.row(body[start - 1])
        words = [cell for cell in row if is_word(cell)]
        if len(words) != 1 or not _TOTAL.fullmatch(words[0]) or not sample.figures(row):
            break
        above = pc.utf8_trim_whitespace(rows.column(row.index(words[0]), body[: start - 1]))
        if as_mask(pc.equal(above, words[0])).any():
            break
        start -= 1
    return body[start:]


def _choose_columns(rows: Rows, region: Region, header: list[str]) -> None:
    """Keep the columns that have a name or a value, once every row is known to fit them."""
    body = region.rows
    if len(body) * len(header) > 2 * len(rows.cells):
        check_cells(len(body), len(header), rows.source)
    counts, inside = [], np.zeros(len(body), dtype=np.intp)
    for position in range(len(header)):
        present = rows.filled_at(position, body)
        counts.append(int(present.sum()))
        inside += present
    used = [at for at, name in enumerate(header) if name or counts[at]]
    # Without names, a column is known by its position, so an empty one keeps its place.
    region.columns = used if region.named else list(range(max(used, default=0) + 1))
    region.names = [header[at] for at in region.columns]
    widths, width = rows.widths[body], region.columns[-1] + 1
    usual = int(np.bincount(widths, minlength=1).argmax())
    # A surplus separator may have pushed values along, unless the last column is never blank.
    shifted = (widths > max(usual, len(header))) & (counts[-1] < len(body))
    # A short row may lack any field, unless the columns that it misses are mostly blank.
    needed = max((at + 1 for at in used if counts[at] > len(body) / 2), default=0)
    faulty = (rows.filled[body] > inside) | shifted | (widths < needed)
    if faulty.any():
        raise ragged(rows, body[faulty][0], len(header), f" or set {option('separator')} to fit")
    if (short := body[widths < width]).size:
        region.remarks.append(f"Filled short rows with gaps at the end: {describe(rows, short)}.")
