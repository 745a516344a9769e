"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from ifthen.data.files.columns import as_text, column_of, named_table
from ifthen.data.files.finder import Region, find_table
from ifthen.data.files.header import expected_hits
from ifthen.data.files.layout import Cells, Layout
from ifthen.data.files.rows import Rows
from ifthen.data.files.source import no_table
from ifthen.messages import IfthenError, find_name, listing, option, remark


class Written(NamedTuple):
    name: str
    values: list[list[object]]
    rows: Rows


class _Sheet(NamedTuple):
    name: str
    values: list[list[object]]
    region: Region

    @property
    def is_table(self) -> bool:
        return len(self.region.columns) > 1 and len(self.region.rows) > 0


def read_workbook(data: bytes, name: str, layout: Layout) -> Cells:
    sheets = [
        _Sheet(title, values, find_table(rows, layout))
        for title, values, rows in read_sheets(data, name, layout)
    ]
    _, values, region = _choose(sheets, name, layout)
    region.announce()
    body = [values[index] for index in region.rows]
    columns = [column_of([row[position] for row in body]) for position in region.columns]
    return Cells(named_table(columns, region.names), region.named)


def read_sheets(data: bytes, name: str, layout: Layout) -> list[Written]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return list(_sheets(book, layout))
    except CalamineError as error:
        fix = "unpack it if it is an archive, or save it again as .xlsx without a password"
        if "limit" in str(error):
            fix = "clear any stray cells far from the table, or save it as CSV"
        raise IfthenError(f"{name} cannot be read as a workbook ({error}); {fix}.") from None


def _sheets(book: CalamineWorkbook, layout: Layout) -> Iterator[Written]:
    """The sheet that was asked for, or else every visible one with something on it."""
    titles = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    if layout.sheet is not None:
        titles = [find_name(layout.sheet, book.sheet_names, "sheet")]
    for title in titles:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        top = sheet.start[0] if sheet.start else 0
        skipped = max((layout.skip or 0) - top, 0)
        written = sheet.to_python(preserve_errors=True, empty_as_none=True)[skipped:]
        values = [[_plain(value) for value in row] for row in written]
        texts = pa.array([list(map(as_text, row)) for row in values], pa.list_(pa.string()))
        rows = Rows(texts, np.arange(len(values)) + top + skipped + 1, f"sheet {title!r}", "row")
        if layout.sheet is not None or (len(rows) and rows.filled.any()):
            yield Written(title, values, rows)


def _plain(value: object) -> object:
    return value.value if isinstance(value, CellError) else None if value == "" else value


def _choose(sheets: list[_Sheet], name: str, layout: Layout) -> _Sheet:
    if not sheets:
        raise no_table(name, layout.skip)
    chosen = max(sheets, key=lambda one: (one.is_table, expected_hits(one.region.names, layout)))
    remark_on_sheets(chosen.name, [sheet.name for sheet in sheets if sheet.is_table], name)
    return chosen


def remark_on_sheets(chosen: str, titles: list[str], name: str) -> None:
    if others := [title for title in titles if title != chosen]:
        remark(
            f"Read sheet {chosen!r} of {name} and not {listing(others)}; "
            f"{option('sheet')} chooses another."
        )
