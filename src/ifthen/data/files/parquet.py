"""Parquet, whole or a batch of rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from ifthen.data.files.columns import named_table
from ifthen.messages import IfthenError

MARK = b"PAR1"
# Without a buffer, Arrow holds a whole row group, which may be the whole file.
_BUFFER_BYTES = 1 << 16


class Parquet:
    def __init__(self, content: bytes | Path, name: str) -> None:
        import pyarrow.parquet as pq

        self._name = name
        with self._reading():
            opened = pa.BufferReader(content) if isinstance(content, bytes) else content
            self._file = pq.ParquetFile(opened, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            self.heading = _named(self._file.schema_arrow.empty_table())
        self.n_rows: int = self._file.metadata.num_rows

    def whole(self) -> pa.Table:
        with self._reading():
            return _named(self._file.read())

    def batches(self, n_rows: int) -> Iterator[pa.Table]:
        with self._reading():
            # Arrow cannot read nested dictionaries across row groups.
            for group in range(self._file.num_row_groups):
                for batch in self._file.iter_batches(n_rows, [group]):
                    yield _named(batch)

    def parts_of(self, position: int) -> Iterator[pa.Array]:
        """One column, without reading the others."""
        names = self._file.schema_arrow.names
        twin = names[:position].count(names[position])
        with self._reading():
            for batch in self._file.iter_batches(columns=[names[position]]):
                yield batch.column(batch.schema.get_all_field_indices(names[position])[twin])

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError):
            raise IfthenError(
                f"{self._name} is not a whole Parquet file; get a fresh copy."
            ) from None


def _named(rows: pa.Table | pa.RecordBatch) -> pa.Table:
    return named_table(rows.columns, rows.column_names)
