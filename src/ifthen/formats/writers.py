"""Writing a table in the format that its file name asks for."""

import gzip
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.raw import as_text
from ifthen.messages import IfthenError, count, remark

# A table, or one or more batches, of which only one is in memory at a time.
Rows: TypeAlias = pa.Table | Iterator[pa.Table | pa.RecordBatch]
Writer = Callable[[Rows, Any], None]

_BATCH_ROWS = 65_536
_MOST_PENDING = 4
_FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"
# Signed numbers, and signs alone, do nothing in a spreadsheet.
_HARMLESS = r"^ *(?:[+-]+|[+-]\p{Sc}?[\d.,' ]*(?:[eE][+-]?\d+|(?i:inf))?[%\p{Sc}]?) *$"


def writer_for(path: Path | None, as_json: bool, verbatim: bool) -> Writer:
    writers: dict[str, Writer] = {
        ".csv": partial(_write_delimited, separator=",", verbatim=verbatim),
        ".tsv": partial(_write_delimited, separator="\t", verbatim=verbatim),
        ".parquet": _write_parquet,
        ".jsonl": partial(_write_json, lines=True),
        ".json": partial(_write_json, lines=False),
    }
    suffix = path.suffix.lower() if path else ""
    if path and suffix == ".gz":
        return partial(_write_gzipped, writer_for(path.with_suffix(""), as_json, verbatim))
    if suffix in ("", ".txt"):
        return writers[".json" if as_json else ".csv"]
    if suffix not in writers:
        raise IfthenError(f"Cannot write a {suffix} file; end the name in {', '.join(writers)}.")
    return writers[suffix]


def _write_gzipped(write: Writer, rows: Rows, stream: Any) -> None:
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
        write(rows, packed)


def _batches(rows: Rows) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    parts = iter([rows]) if isinstance(rows, pa.Table) else rows
    first = next(parts)
    return first.schema, chain.from_iterable(map(_pieces, chain([first], parts)))


def _pieces(part: pa.Table | pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    yield from part.to_batches(_BATCH_ROWS) if isinstance(part, pa.Table) else [part]


def _write_parquet(rows: Rows, stream: Any) -> None:
    import pyarrow.parquet as pq

    schema, batches = _batches(rows)
    first = next(batches, pa.RecordBatch.from_pylist([], schema))
    coded = [name for at, name in enumerate(schema.names) if _repeats(first.column(at))]
    with pq.ParquetWriter(stream, schema, use_dictionary=coded) as writer:
        _write_behind(writer.write_batch, chain([first], batches))


def _write_behind(write: Callable[[Any], None], batches: Iterator[pa.RecordBatch]) -> None:
    """In order, on another thread, while this one makes the next few."""
    pending: deque[Future[None]] = deque()
    with ThreadPoolExecutor(1) as thread:
        for batch in batches:
            pending.append(thread.submit(write, batch))
            if len(pending) > _MOST_PENDING:
                pending.popleft().result()
        for written in pending:
            written.result()


def _repeats(column: pa.Array) -> bool:
    """A dictionary of numbers that seldom repeat takes most of the time, and saves no space."""
    is_number = pa.types.is_integer(column.type) or column.type in (pa.float32(), pa.float64())
    return not is_number or len(column.unique()) <= len(column) / 4


def _write_json(rows: Rows, stream: Any, lines: bool) -> None:
    import msgspec

    encoder = msgspec.json.Encoder(enc_hook=str)
    parts = (batch.to_pylist() for batch in _batches(rows)[1] if len(batch))
    if lines:
        stream.writelines(map(encoder.encode_lines, parts))
    else:
        stream.write(b"[")
        stream.writelines(b"," * bool(at) + encoder.encode(p)[1:-1] for at, p in enumerate(parts))
        stream.write(b"]\n")


def _write_delimited(rows: Rows, stream: Any, separator: str, verbatim: bool) -> None:
    """Arrow's own writer quotes every text cell, which would make numbers text in other tools."""
    schema, batches = _batches(rows)
    header, n_guarded = [pa.array([name]) for name in schema.names], 0
    for columns in chain([header], (batch.columns for batch in batches)):
        cells = list(map(_texts, columns))
        if not verbatim:
            guarded = list(map(_guarded, cells))
            cells, n_guarded = [c for c, _ in guarded], n_guarded + sum(n for _, n in guarded)
        lines = pc.binary_join_element_wise(*(_quoted(c, separator) for c in cells), separator)
        stream.write("".join(f"{line}\n" for line in lines.to_pylist()).encode())
    if n_guarded:
        remark(
            f"Put ' before {count(n_guarded, 'cell')} that a spreadsheet would run as a formula; "
            "--verbatim leaves them as they are."
        )


def _texts(column: pa.Array) -> pa.Array:
    if column.type == pa.list_(pa.string()):
        return _joined(column)
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
        return pa.array(map(as_text, column.to_pylist()), pa.string())
    texts = column.cast(pa.string()).fill_null("")
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(texts, r"(?: 00:00:00)?\.0+$| 00:00:00$", "")
    return texts


def _joined(lists: pa.Array) -> pa.Array:
    """`a; b`, with quotes around a part that has a semicolon itself."""
    parts = _in_quotes(lists.values.fill_null(""), ";")
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, parts), "; ")


def _guarded(cells: pa.Array) -> tuple[pa.Array, int]:
    runs = pc.match_substring_regex(cells, _FORMULA)
    if runs.true_count:
        runs = pc.and_not(runs, pc.match_substring_regex(cells, _HARMLESS))
        cells = pc.if_else(runs, pc.binary_join_element_wise("'", cells, ""), cells)
    return cells, runs.true_count


def _quoted(cells: pa.Array, separator: str) -> pa.Array:
    # Semicolons too: where a spreadsheet splits on those, one could set a formula free.
    return _in_quotes(cells, f'["\\r\\n;{separator}]')


def _in_quotes(cells: pa.Array, pattern: str) -> pa.Array:
    needs_quotes = pc.match_substring_regex(cells, pattern)
    if not needs_quotes.true_count:
        return cells
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(needs_quotes, quoted, cells)
