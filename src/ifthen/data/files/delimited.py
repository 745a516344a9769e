"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.files.columns import named_table
from ifthen.data.files.finder import find_table
from ifthen.data.files.header import GAP
from ifthen.data.files.layout import Cells, Layout
from ifthen.data.files.rows import Indices, Rows, matches, unclosed_quote, with_rows
from ifthen.data.files.source import MOST_BYTES
from ifthen.messages import IfthenError, option

SPACES = " "
_SPELLINGS = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
_SAMPLE_LINES = 200
_SINGLE_QUOTED = r"^\s*'(.*)'\s*$"


def read_delimited(lines: pa.Array, name: str, layout: Layout) -> Cells:
    rows, separator = split_rows(lines, name, layout, guess_separator)
    region = find_table(rows, layout)
    region.announce()
    columns = [unquoted(rows.column(position, region.rows)) for position in region.columns]
    names = [re.sub(_SINGLE_QUOTED, r"\1", name) for name in region.names]
    return Cells(named_table(columns, names), region.named, separator)


def split_rows(
    lines: pa.Array, name: str, layout: Layout, guess: Callable[[list[str], str], str]
) -> tuple[Rows, str]:
    """The rows and their separator. `guess` sees the first lines, less their quoted cells."""
    hint = re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0].as_py(), re.IGNORECASE)
    skip = max(layout.skip or 0, 1 if hint else 0)
    lines = lines[skip:]
    if layout.separator is not None:
        separator = _spelled_separator(layout.separator)
    else:
        text = re.sub(r'"[^"]*"', "q", "\n".join(lines[:_SAMPLE_LINES].to_pylist()))
        separator = hint[1] if hint else guess(list(filter(str.strip, text.split("\n"))), name)
    return _split(_without_stray_ends(lines, separator), separator, skip + 1, name), separator


def _spelled_separator(given: str) -> str:
    separator = _SPELLINGS.get(given.lower(), given)
    separator = separator.strip(" ") or separator[:1]
    if len(separator) != 1 or separator in '"\r\n\0':
        raise IfthenError(
            f"{option('separator', given)} cannot separate fields; "
            "give one character such as ';', or 'tab' or 'space'."
        )
    return separator


def guess_separator(sample: list[str], name: str) -> str:
    """The separator that splits the most lines into equally many fields."""
    scores = {mark: _agreement([line.count(mark) for line in sample]) for mark in "\t;,|"}

    def rank(mark: str) -> tuple[bool, int, bool, int]:
        agreeing, marks = scores[mark]
        parts_values = agreeing > 0 and any(mark in line.rstrip(mark) for line in sample)
        # Commas also occur in numbers and prose, so a tab or semicolon wins a tie.
        return parts_values, agreeing, mark in "\t;", marks

    best = max(scores, key=rank)
    agreeing, gaps = _agreement([len(line.split()) - 1 for line in sample])
    only_decimal_commas = best == "," and not re.search(r"\D,|,\D", "\n".join(sample))
    if scores[best][0] and not (only_decimal_commas and agreeing > scores[best][0]):
        return best
    # A CSV file of one column may well hold a few words on every line.
    wordy_column = ".csv" in name.lower() and (gaps < 2 or agreeing < 0.9 * len(sample))
    return SPACES if agreeing > len(sample) / 2 and not wordy_column else "\t"


def _agreement(counts: list[int]) -> tuple[int, int]:
    """How many lines have the commonest number of separators, and that number."""
    present = [number for number in counts if number]
    if not present or not (counts[0] or all(counts[-2:]) or len(present) > len(counts) / 2):
        return 0, 0
    return max((lines, number) for number, lines in Counter(present).items())


def _without_stray_ends(lines: pa.Array, separator: str) -> pa.Array:
    """Undo the padding left by a spreadsheet that saved the file with another separator."""
    for stray in {",", ";"} - {separator}:
        if len(lines) and lines[0].as_py().endswith((stray * 2, separator + stray)):
            return pc.utf8_rtrim(lines, stray)
    return lines


def _split(lines: pa.Array, separator: str, first_line: int, name: str) -> Rows:
    """Split all lines at once, then parse again those whose quotes make that wrong."""
    mark = rf"\x{{{ord(separator):x}}}"
    field = rf'[^"{mark}]*| *"[^"{mark}]+" *'
    if separator == SPACES:
        lines = pc.ascii_trim_whitespace(pc.replace_substring(lines, "\t", " "))
    else:
        field += '|""'
    tricky = np.flatnonzero(~matches(lines, rf"^(?:{field})(?:{mark}(?:{field}))*$"))
    bare = pc.replace_substring(lines, '"', "") if matches(lines, '"').any() else lines
    lists = (
        pc.ascii_split_whitespace(bare)
        if separator == SPACES
        else pc.split_pattern(bare, separator)
    )
    numbers = np.arange(len(lines)) + first_line
    if len(tricky):
        parser = _QuoteParser(lines.to_pylist(), separator, first_line, name)
        lists = with_rows(lists, tricky, parser.rows(tricky))
        lists, numbers = lists.filter(parser.begins_row), numbers[parser.begins_row]
    return Rows(lists, numbers, name)


class _QuoteParser:
    """Parses chosen lines, with the lines after them if a quoted cell runs on."""

    def __init__(self, lines: list[str], separator: str, first_line: int, name: str) -> None:
        self.lines, self.separator, self.first_line, self.name = lines, separator, first_line, name
        self.begins_row = np.ones(len(lines), dtype=bool)
        self.position = 0

    def rows(self, indices: Indices) -> Iterator[list[str]]:
        reader = csv.reader(self._feed(), delimiter=self.separator, skipinitialspace=True)
        limit = csv.field_size_limit(MOST_BYTES)
        try:
            for index in indices.tolist():
                yield self._row(reader, index) if index >= self.position else []
        finally:
            csv.field_size_limit(limit)

    def _row(self, reader: Iterator[list[str]], index: int) -> list[str]:
        self.position = index
        cells = next(reader)
        if self.position > index + 1:
            if not _closes_cleanly(self.lines[index : self.position], self.separator):
                raise unclosed_quote(self.first_line + index, self.name)
            self.begins_row[index + 1 : self.position] = False
        return cells

    def _feed(self) -> Iterator[str]:
        while self.position < len(self.lines):
            self.position += 1
            yield self.lines[self.position - 1] + "\n"
        # Only a quote that is still open asks for a line past the last.
        self.position += 1


def _closes_cleanly(lines: list[str], separator: str) -> bool:
    """A stray quote swallows lines up to the next one, which then does not end a field."""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def unquoted(column: pa.Array) -> pa.Array:
    """Remove single quotes that wrap every value, and make empty cells null."""
    if _is_single_quoted(column[:100]) and _is_single_quoted(column):
        column = pc.replace_substring_regex(column, _SINGLE_QUOTED, r"\1")
    empty = pc.equal(pc.binary_length(column), 0)
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def _is_single_quoted(column: pa.Array) -> bool:
    return bool(matches(column.drop_null(), rf"{_SINGLE_QUOTED}|(?i)^\s*({GAP})?\s*$").all())
