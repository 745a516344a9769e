"""Weka's ARFF, dense and sparse."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.files.columns import named_table
from ifthen.data.files.declared import Attribute, dense_columns, split_lines, typed, unescape
from ifthen.data.files.rows import Indices, Rows, matches, unclosed_quote
from ifthen.data.files.source import check_cells
from ifthen.messages import IfthenError, listing

# The key under which a table's metadata keeps the first line, where MEKA puts its settings.
RELATION = b"relation"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# A quote opens a value only at its start, after the column's number in a sparse row.
_VALUE = rf"""\s*(?:\d+\s+)?(?:{_QUOTED})\s*|\s*[^\s'",%][^,%]*|\s*"""
_FIELD = re.compile(rf",({_VALUE})(?:%.*|(?=,)|$)")
_SOUND_LINE = rf"^(?:{_VALUE})(?:,(?:{_VALUE}))*(?:%.*)?$"
_PLAIN_FIELD = r"""\s*(?:\d+\s+)?(?:'[^',\\]*'\s*|"[^",\\]*"\s*|[^'",%]*)"""
_PLAIN_LINE = rf"^{_PLAIN_FIELD}(?:,{_PLAIN_FIELD})*$"
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_NOMINAL = re.compile(rf"""\{{((?:{_QUOTED}|\\['"\\]|[^}}])*+)\}}""")
_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"}
_DATE_PARTS |= {"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "mm": "%M", "ss": "%S", "'": ""}


def read_arff(lines: pa.Array, name: str) -> pa.Table:
    numbers = np.flatnonzero(~matches(lines, r"^\s*(%|$)")) + 1
    lines = pc.ascii_trim_whitespace(lines.take(numbers - 1))
    start = pc.index(pc.match_substring_regex(lines, r"(?i)^@data\b"), True).as_py()
    attributes = [
        _attribute(text, f"line {number:,} of {name}")
        for text, number in zip(lines[: max(start, 0)].to_pylist(), numbers, strict=False)
        if text.lower().startswith("@attribute")
    ]
    if not attributes:
        raise IfthenError(f"{name} is not ARFF, which has @attribute lines and then a @data line.")
    relation = lines[0].as_py()
    lines, numbers = lines[start + 1 :], numbers[start + 1 :]
    if matches(lines, r"^\{").any():
        columns = _sparse_columns(_sparse_rows(lines, numbers, name), attributes)
    else:
        if len(attributes) > 1 and not matches(lines[:100], ",").any():
            lines = pc.replace_substring_regex(lines, rf"({_QUOTED}|\S+)\s+", r"\1,")
        columns = dense_columns(_rows(lines, numbers, name), attributes, _unquote)
    table = named_table(columns, [attribute.name for attribute in attributes])
    return table.replace_schema_metadata({RELATION: relation})


def _rows(lines: pa.Array, numbers: Indices, name: str) -> Rows:
    if len(wrong := numbers[~matches(lines, _SOUND_LINE)]):
        raise unclosed_quote(wrong[0], name)
    return Rows(split_lines(lines, _PLAIN_LINE, _split), numbers, name)


def _split(text: str) -> list[str]:
    return _FIELD.findall("," + text)


def _unquote(text: str) -> str:
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return unescape(text[1:-1]) if quoted else text


def _attribute(text: str, place: str) -> Attribute:
    match = _ATTRIBUTE.match(text)
    name, kind = (_unquote(match[1]), match[2]) if match else ("", "")
    if nominal := _NOMINAL.match(kind):
        values = filter(None, map(str.strip, _split(nominal[1])))
        return Attribute(name, "category", tuple(map(_unquote, values)))
    if re.match(r"(?i)(numeric|real|integer)\b", kind):
        return Attribute(name, "number")
    if re.match(r"(?i)string\b", kind):
        return Attribute(name, "category")
    if date := re.match(rf"(?i)date\b\s*({_QUOTED}|[^\s%]*)", kind):
        return Attribute(name, "date", date_format=_date_format(_unquote(date[1])))
    raise IfthenError(
        f"The type {listing([kind])} on {place} cannot be read; "
        "use numeric, string, date or a list of values in braces."
    )


def _date_format(java: str) -> str | None:
    if not java or re.fullmatch(r"yyyy-MM-dd(( |'T')HH:mm(:ss(\.S+)?)?)?", java):
        return None
    return re.sub("|".join(_DATE_PARTS), lambda match: _DATE_PARTS[match[0]], java)


def _sparse_rows(lines: pa.Array, numbers: Indices, name: str) -> Rows:
    end = r"\}\s*(%[^}]*)?$"
    weighted = matches(lines, r"\}\s*,\s*\{[\d.]+\}$")
    if len(wrong := numbers[~matches(lines, rf"^\{{.*{end}") | weighted]):
        raise _not_sparse(f"line {wrong[0]:,} of {name}")
    return _rows(pc.replace_substring_regex(lines, rf"^\{{|{end}", ""), numbers, name)


def _not_sparse(place: str) -> IfthenError:
    return IfthenError(
        f"The row on {place} is not sparse ARFF; write it like {{0 1.5, 3 yes}}, "
        "with declared columns numbered from 0."
    )


def _sparse_columns(rows: Rows, attributes: list[Attribute]) -> list[pa.Array]:
    check_cells(len(rows), len(attributes), rows.source)
    written = matches(rows.cells, r"\S")
    owners = np.repeat(np.arange(len(rows)), rows.widths)[written]
    pairs = pc.extract_regex(rows.cells.filter(written), r"^\s*(?P<at>\d{1,9})\s+(?P<value>.+)")
    positions = pc.struct_field(pairs, "at").cast(pa.int64()).fill_null(len(attributes)).to_numpy()
    if len(wrong := owners[positions >= len(attributes)]):
        raise _not_sparse(rows.place(wrong[0]))
    order = np.argsort(positions, kind="stable")
    groups = np.split(order, np.searchsorted(positions[order], np.arange(1, len(attributes))))
    columns = []
    for attribute, group in zip(attributes, groups, strict=True):
        cells = pa.concat_arrays([pairs.field("value").take(group), pa.array([_zero(attribute)])])
        choice = np.full(len(rows), len(group))
        choice[owners[group]] = np.arange(len(group))
        columns.append(typed(cells, attribute, _unquote, rows, owners[group]).take(choice))
    return columns


def _zero(attribute: Attribute) -> str:
    """What a sparse row leaves unwritten: 0, or the first declared value."""
    if attribute.values:
        return "'" + attribute.values[0].replace("\\", "\\\\") + "'"
    return "0" if attribute.kind == "number" else "?"
