"""Choose the reader for a file."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from ifthen.data.files import c45
from ifthen.data.files.arff import read_arff
from ifthen.data.files.declared import Attribute
from ifthen.data.files.delimited import read_delimited
from ifthen.data.files.layout import Cells, Layout
from ifthen.data.files.parquet import MARK, Parquet
from ifthen.data.files.records import read_json
from ifthen.data.files.source import plain_path, read_bytes, read_lines
from ifthen.messages import IfthenError, option

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_ARFF_START = re.compile(rb"(?:\s|%.*+)*+@relation\s", re.IGNORECASE)


class Loose(NamedTuple):
    """A workbook's bytes, or lines of delimited text. Neither says where its table is."""

    content: bytes | pa.Array
    name: str


def read_cells(path: str | os.PathLike[str], layout: Layout) -> Cells:
    """The table in a file, with a remark on everything that was left out."""
    return find_cells(open_file(path, layout), layout)


def find_cells(opened: Cells | Loose, layout: Layout) -> Cells:
    if isinstance(opened, Cells):
        return opened
    if isinstance(opened.content, bytes):
        from ifthen.data.files.workbook import read_workbook

        return read_workbook(opened.content, opened.name, layout)
    return read_delimited(opened.content, opened.name, layout)


def open_file(path: str | os.PathLike[str], layout: Layout) -> Cells | Loose:
    file = _expanded(path)
    data = read_bytes(file)
    suffix = plain_path(file).suffix.lower()
    if data.startswith(_WORKBOOK_STARTS) or suffix in _WORKBOOK_SUFFIXES:
        return Loose(data, file.name)
    if layout.sheet is not None:
        raise IfthenError(f"{file.name} has no sheets; leave out {option('sheet', layout.sheet)}.")
    if _is_parquet(suffix, data, data):
        return Cells(Parquet(data, file.name).whole(), True)
    if suffix == ".names":
        return Cells(_read_from_names(file, layout), True)
    is_arff = suffix == ".arff" or _ARFF_START.match(data)
    lines = read_lines(data, file.name, layout.encoding)
    del data
    if is_arff:
        return Cells(read_arff(lines, file.name), True)
    if suffix in {".jsonl", ".ndjson", ".json"} or lines[0].as_py().startswith('{"'):
        return Cells(read_json(lines, file.name), True)
    if suffix in {".data", ".test"} and (attributes := _declared_beside(file, layout)):
        return Cells(c45.read_c45(lines, file.name, attributes), True)
    return Loose(lines, file.name)


def open_parquet(path: str | os.PathLike[str], layout: Layout) -> Parquet | None:
    """None for another format, a pipe, gzip, and whatever `read_cells` has to complain about."""
    file = _expanded(path)
    suffix = file.suffix.lower()
    try:
        if layout.sheet is not None or suffix in _WORKBOOK_SUFFIXES or not file.is_file():
            return None
        with file.open("rb") as stream:
            start = stream.read(len(MARK))
            stream.seek(-len(MARK), os.SEEK_END)
            end = stream.read()
    except OSError:
        return None
    return Parquet(file, file.name) if start == MARK and _is_parquet(suffix, start, end) else None


def _is_parquet(suffix: str, start: bytes, end: bytes) -> bool:
    return suffix in {".parquet", ".pq"} or (start.startswith(MARK) and end.endswith(MARK))


def _expanded(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises for a name like ~draft.csv)


def _declared_beside(file: Path, layout: Layout) -> list[Attribute] | None:
    names = c45.beside(file, ".names")
    # Whoever describes a layout that C4.5 does not have wants delimited text.
    if names is None or layout.header or layout.separator or layout.skip:
        return None
    try:
        return c45.read_names(names, layout.encoding)
    except IfthenError:
        return None


def _read_from_names(names: Path, layout: Layout) -> pa.Table:
    attributes = c45.read_names(names, layout.encoding)
    if attributes is None:
        raise IfthenError(
            f"{names.name} does not declare columns as C4.5 does; give the data file instead."
        )
    file = c45.beside(names, ".data")
    if file is None:
        raise IfthenError(f"{names.name} has no .data file beside it; put the two in one folder.")
    lines = read_lines(read_bytes(file), file.name, layout.encoding)
    return c45.read_c45(lines, file.name, attributes)
