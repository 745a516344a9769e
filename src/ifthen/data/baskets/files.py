"""A file as baskets, if its rows list items, and otherwise as a table to look into."""

import os
import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.baskets.grid import SAMPLE_ROWS
from ifthen.data.baskets.page import Page
from ifthen.data.baskets.reading import Reading
from ifthen.data.baskets.stored import Baskets
from ifthen.data.files import Cells, Layout
from ifthen.data.files.delimited import SPACES, guess_separator, split_rows
from ifthen.data.files.reader import Loose, find_cells, open_file
from ifthen.data.files.rows import Rows, matches
from ifthen.data.files.source import no_table
from ifthen.messages import option, remark


def read_file(path: str | os.PathLike[str], layout: Layout, reading: Reading) -> Baskets | Cells:
    opened = open_file(path, layout)
    if isinstance(opened, Cells) or reading.layout in ("matrix", "table"):
        return find_cells(opened, layout)
    rows, separator, titles = _rows_of(opened, layout)
    if not len(rows) or not rows.filled.any():
        raise no_table(opened.name, layout.skip)
    page = Page(rows, layout)
    if not page.lists_items(reading, separator):
        header = False if page.starts_with_data() else layout.header
        mark = separator if page.has_packed_cells() else layout.separator
        return find_cells(opened, replace(layout, header=header, separator=mark))
    if titles:
        from ifthen.data.files.workbook import remark_on_sheets

        remark_on_sheets(titles[0], titles, opened.name)
    if separator == SPACES and layout.separator is None and not page.has_only_numbers:
        remark(f"Took each word as an item; {option('separator', 'tab')} keeps words together.")
    return page.baskets(reading)


def _rows_of(opened: Loose, layout: Layout) -> tuple[Rows, str | None, list[str]]:
    """With their separator, or with a workbook's sheets, of which the longest is taken."""
    if not isinstance(opened.content, bytes):
        return *split_rows(_without_labels(opened.content), opened.name, layout, _separator), []
    from ifthen.data.files.workbook import read_sheets

    sheets = read_sheets(opened.content, opened.name, layout)
    if not sheets:
        raise no_table(opened.name, layout.skip)
    sheets.sort(key=lambda sheet: -len(sheet.rows))
    return sheets[0].rows, None, [sheet.name for sheet in sheets]


def _without_labels(lines: pa.Array) -> pa.Array:
    """Textbooks write `T1: bread, milk`."""
    label = r"^\pL*\d+ ?: "
    first = lines[:SAMPLE_ROWS]
    if not matches(first, rf"{label}|^\s*$").all():
        return lines
    return pc.replace_substring_regex(lines, label, "", max_replacements=1)


def _separator(sample: list[str], name: str) -> str:
    """The mark that the most lines have, since lists need not be equally long."""
    if all(line[0] in "[{" for line in sample[1:] or ["q"]):
        return "\t"
    lines = {mark: sum(mark in line.rstrip(mark) for line in sample) for mark in "\t;,|"}
    best = max(lines, key=lambda mark: (lines[mark], sum(mark in line for line in sample)))
    are_numbers = sum(bool(re.fullmatch(r"[\d\s]+", line)) for line in sample) > len(sample) / 2
    if lines[best] > len(sample) / 10 and (not are_numbers or best == "\t"):
        return best
    # A line that is only "q" was one quoted cell.
    is_column = re.search(r"(?i)\.[ct]sv", name) or "q" in sample
    if are_numbers or (not is_column and any(" " in line.strip() for line in sample)):
        return SPACES
    return guess_separator(sample, name)
