"""JSON Lines, and a JSON list of objects."""

import json
from collections.abc import Iterator

import pyarrow as pa

from ifthen.data.files.columns import column_of, named_table
from ifthen.data.files.source import check_cells, no_table
from ifthen.messages import IfthenError


def read_json(lines: pa.Array, name: str) -> pa.Table:
    records = list(_records(lines.to_pylist(), name))
    keys = list(dict.fromkeys(key for record in records for key in record))
    if not keys:
        raise no_table(name)
    check_cells(len(records), len(keys), name)
    try:
        columns = [column_of([record.get(key) for record in records]) for key in keys]
        return named_table(columns, keys)
    except UnicodeEncodeError:
        raise IfthenError(f"{name} holds half of a \\u escape pair; remove it.") from None


def _records(lines: list[str], name: str) -> Iterator[dict[str, object]]:
    is_list = next(filter(None, map(str.strip, lines)), "").startswith("[")
    for number, text in enumerate(["\n".join(lines)] if is_list else lines, 1):
        if not text.strip():
            continue
        try:
            parsed = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise _not_records(number + getattr(error, "lineno", 1) - 1, name) from None
        for record in parsed if is_list else [parsed]:
            if not isinstance(record, dict):
                raise _not_records(number, name)
            yield record


def _not_records(line: int, name: str) -> IfthenError:
    return IfthenError(
        f'Line {line:,} of {name} is no JSON object; write one on each line, like {{"age": 31}}.'
    )
