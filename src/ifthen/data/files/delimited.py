"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.files.columns import named_table
from ifthen.data.files.finder import find_table
from ifthen.data.files.header import GAP
from ifthen.data.files.layout import Cells, Layout
from ifthen.data.files.rows import Indices, Rows, matches, with_rows
from ifthen.data.files.source import MOST_BYTES
from ifthen.messages import IfthenError, option

SPACES = " "
_SPELLINGS = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
_SAMPLE_LINES = 200
_SINGLE_QUOTED = r"^\s*'(.*)'\s*$"


def read_delimited(lines: pa.Array, name: str, layout: Layout) -> Cells:
    hint = re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0].as_py(), re.IGNORECASE)
    skip = max(layout.skip or 0, 1 if hint else 0)
    lines = lines[skip:]
    if layout.separator is not None:
        separator = _spelled_separator(layout.separator)
    else:
        separator = hint[1] if hint else _guess_separator(lines, name)
    rows = _split(_without_stray_ends(lines, separator), separator, skip + 1, name)
    region = find_table(rows, layout)
    region.announce()
    columns = [_tidy(rows.column(position, region.rows)) for position in region.columns]
    names = [re.sub(_SINGLE_QUOTED, r"\1", name) for name in region.names]
    return Cells(named_table(columns, names), region.named)


def _spelled_separator(given: str) -> str:
    separator = _SPELLINGS.get(given.lower(), given)
    separator = separator.strip(" ") or separator[:1]
    if len(separator) != 1 or separator in '"\r\n\0':
        raise IfthenError(
            f"{option('separator', given)} cannot separate fields; "
            "give one character such as ';', or 'tab' or 'space'."
        )
    return separator


def _guess_separator(lines: pa.Array, name: str) -> str:
    """The separator that splits the most lines into equally many fields."""
    text = re.sub(r'"[^"]*"', "q", "\n".join(lines[:_SAMPLE_LINES].to_pylist()))
    sample = [line for line in text.split("\n") if line.strip()]
    scores = {mark: _agreement([line.count(mark) for line in sample]) for mark in "\t;,|"}
    # Commas also occur in numbers and prose, so a tab or semicolon wins a tie.
    best = max(scores, key=lambda mark: (scores[mark][0], mark in "\t;", scores[mark][1]))
    agreeing, gaps = _agreement([len(line.split()) - 1 for line in sample])
    only_decimal_commas = best == "," and not re.search(r"\D,|,\D", text)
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
    """Split all lines at once, then parse again the few whose quotes make that wrong."""
    mark = rf"\x{{{ord(separator):x}}}" + (r"\t" if separator == SPACES else "")
    field = rf'(?:[^"{mark}]*| *"[^"{mark}]+" *|"")'
    tricky = np.flatnonzero(~matches(lines, rf"^{field}(?:[{mark}]{field})*$"))
    bare = pc.replace_substring(lines, '"', "") if matches(lines, '"').any() else lines
    if separator == SPACES:
        tricky = np.union1d(tricky, np.flatnonzero(matches(lines, '""')))
        lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(bare))
    else:
        lists = pc.split_pattern(bare, separator)
    numbers = np.arange(len(lines)) + first_line
    begins_row = np.ones(len(lines), dtype=bool)

    def records() -> Iterator[list[str]]:
        for index, last, cells in _records(lines, tricky, separator):
            if cells is None:
                raise IfthenError(
                    f'A quote (") in the row at line {numbers[index]:,} of {name} '
                    "is not closed; close it or remove it."
                )
            if last > index:
                begins_row[index + 1 : last + 1] = False
            yield cells

    limit = csv.field_size_limit(MOST_BYTES)
    try:
        lists = with_rows(lists, tricky, records())
    finally:
        csv.field_size_limit(limit)
    if not begins_row.all():
        lists, numbers = lists.filter(begins_row), numbers[begins_row]
    return Rows(lists, numbers, name)


def _records(
    lines: pa.Array, tricky: Indices, separator: str
) -> Iterator[tuple[int, int, list[str] | None]]:
    """For each tricky line: its index, that of its row's last line, and the cells if sound."""
    if not len(tricky):
        return
    texts = (pc.ascii_trim_whitespace(lines) if separator == SPACES else lines).to_pylist()
    if separator == SPACES:
        texts = [text.replace("\t", " ") for text in texts]
    position = 0

    def feed() -> Iterator[str]:
        nonlocal position
        while position <= len(texts):
            position += 1
            yield texts[position - 1] + "\n" if position <= len(texts) else "\n"

    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True)
    for index in tricky.tolist():
        if index < position:
            yield index, index, []
            continue
        position = index
        cells = next(reader)
        sound = position == index + 1 or _closes_cleanly(texts[index:position], separator)
        yield index, position - 1, cells if sound else None


def _closes_cleanly(lines: list[str], separator: str) -> bool:
    """A stray quote swallows lines up to the next one, which then does not end a field."""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _tidy(column: pa.Array) -> pa.Array:
    """Remove single quotes that wrap every value, and make empty cells null."""
    if _is_single_quoted(column[:100]) and _is_single_quoted(column):
        column = pc.replace_substring_regex(column, _SINGLE_QUOTED, r"\1")
    empty = pc.equal(pc.binary_length(column), 0)
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def _is_single_quoted(column: pa.Array) -> bool:
    return bool(matches(column.drop_null(), rf"{_SINGLE_QUOTED}|(?i)^\s*({GAP})?\s*$").all())
