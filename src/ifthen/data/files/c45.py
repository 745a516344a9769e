"""Quinlan's C4.5 format: a .names file that declares the columns of .data and .test files."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.files.columns import named_table
from ifthen.data.files.declared import Attribute, dense_columns, split_lines, unescape
from ifthen.data.files.rows import Rows, matches
from ifthen.data.files.source import plain_path, read_bytes, read_lines
from ifthen.messages import listing, remark

_FIELD = re.compile(r",((?:\\.|[^,|])*)(?:\|.*)?")
_DECLARATION = re.compile(r"((?:\\.|[^:,\\])+):(.+)", re.DOTALL)
# An entry ends at a period before a space, or where the next line declares another column.
_ENTRY_END = re.compile(r"(?<!\\)\.(?:\s|$)|\n(?=[^\n:,]+:)")


def beside(path: Path, suffix: str) -> Path | None:
    """The file of the same stem with this suffix, gzipped or not."""
    stem = plain_path(path).stem
    endings = (suffix, suffix + ".gz", suffix.upper())
    return next((file for end in endings if (file := path.with_name(stem + end)).is_file()), None)


def read_names(path: Path, encoding: str) -> list[Attribute] | None:
    """The declared columns, or None for the many .names files that are only a description."""
    lines = read_lines(read_bytes(path), path.name, encoding).to_pylist()
    text = "\n".join(re.sub(r"(?<!\\)\|.*", "", line) for line in lines)
    entries = [entry.strip() for entry in _ENTRY_END.split(text) if entry.strip()]
    declarations = [_DECLARATION.fullmatch(entry) for entry in entries[1:]]
    attributes = [_attribute(match[1], match[2]) for match in declarations if match]
    declared = [attribute for attribute in attributes if attribute]
    if not declared or len(declared) < len(declarations) or re.search(r"(?<!\\):", entries[0]):
        return None
    # C5.0 names one of the columns where C4.5 lists the classes.
    if entries[0] in [attribute.name for attribute in declared]:
        return declared
    return [*declared, _attribute("class", entries[0]) or Attribute("class", "category")]


def _attribute(name: str, kind: str) -> Attribute | None:
    name, values = unescape(name.strip()), _split(" ".join(kind.split()))
    if values == ["continuous"]:
        return Attribute(name, "number")
    if values in (["ignore"], ["label"]):
        return Attribute(name, "category", ignored=True)
    if len(values) > 1:
        return Attribute(name, "category", tuple(unescape(value.strip()) for value in values))
    return Attribute(name, "category") if re.fullmatch(r"discrete \d+|\S+", values[0]) else None


def _split(text: str) -> list[str]:
    return _FIELD.findall("," + text)


def read_c45(lines: pa.Array, name: str, attributes: list[Attribute]) -> pa.Table:
    numbers = np.flatnonzero(~matches(lines, r"^\s*(\||$)")) + 1
    lines = pc.ascii_rtrim(lines.take(numbers - 1), ". \t")
    lists = split_lines(lines, r"^[^\\|]*$", _split_case)
    columns = dense_columns(Rows(lists, numbers, name), attributes, unescape)
    if ignored := [attribute.name for attribute in attributes if attribute.ignored]:
        remark(f"Left out {listing(ignored)} of {name}, which its .names file says to ignore.")
    kept = [at for at, attribute in enumerate(attributes) if not attribute.ignored]
    # Backwards, so that the class keeps its name if another column has the same.
    table = named_table(columns[::-1], [attribute.name for attribute in attributes[::-1]])
    return table.select([len(attributes) - 1 - at for at in kept])


def _split_case(text: str) -> list[str]:
    *cells, last = _split(text)
    return [*cells, last.rstrip(". \t")]
