"""New rows for a model, a batch at a time, read and remarked on as the whole file would be."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from ifthen import progress
from ifthen.cli import inputs
from ifthen.data.batches import Tally, reads_alike_in_parts
from ifthen.data.files import Cells, open_parquet, read_cells
from ifthen.data.files.parquet import Parquet
from ifthen.data.mistakes import remark_on_categories
from ifthen.data.sources import Source, arrow_source
from ifthen.data.tables import column_positions, conform_table, lined_up
from ifthen.evaluation.drift import remark_on_column
from ifthen.messages import IfthenError, count
from ifthen.rules.model import Model
from ifthen.rules.schema import Column
from ifthen.rules.table import Table

# The input's cells and the model's outputs, together.
BATCH_CELLS = 1 << 22


class NewRows:
    """Yields each batch as it was written, and its tested columns as the model reads them."""

    def __init__(
        self, model: Model, path: Path, options: Mapping[str, Any], lines: Sequence[int] = ()
    ) -> None:
        self._model, self._lines, self._tested = model, lines, model.tested_columns()
        layout = inputs.layout_for(model, options)
        file = open_parquet(path, layout)
        self._cells = Cells(file.heading, True) if file else read_cells(path, layout)
        self.n_rows: int = file.n_rows if file else self._cells.table.num_rows
        heading = arrow_source(self._cells.table.slice(0, 0), *self._cells[1:])
        self._heading, self._overrides = inputs.prepared(model, heading, options, lines)
        # A column that is absent is reported before any faulty cell.
        self._conformed(self._heading, self._tested)
        self._positions = column_positions(lined_up(self._heading, model.schema), self._tested)
        self._batches = self._batches_of(file) if file else iter([self._cells.table])

    def __iter__(self) -> Iterator[tuple[pa.Table, Table]]:
        tally, n_read = Tally(), 0
        for cells in self._batches:
            source = self._source(cells)
            try:
                table = self._conformed(source, self._tested)
            except IfthenError as error:
                raise self._first_fault(error, cells) from None
            columns = table.schema.by_name()
            for name, position in self._positions.items():
                tally.add(columns[name], source.column(position), table.values[name])
            n_read += table.n_rows
            if n_read < self.n_rows:
                progress.report(f"Read {n_read:,} of {count(self.n_rows, 'row')}")
            else:
                self._remark_on(tally)
            yield cells, table

    def _batches_of(self, file: Parquet) -> Iterator[pa.Table]:
        width = file.heading.num_columns + len(self._model.outputs)
        n_rows = max(BATCH_CELLS // width, 1)
        if file.n_rows > n_rows and all(self._can_stream(file, c) for c in self._tested):
            return file.batches(n_rows)
        return iter([file.whole()])

    def _can_stream(self, file: Parquet, column: Column) -> bool:
        position = self._positions[column.name]
        stored = file.heading.column(position).type
        return reads_alike_in_parts(column, stored, file.parts_of(position))

    def _source(self, cells: pa.Table) -> Source:
        source = arrow_source(cells, self._heading.named, self._heading.separator)
        return replace(source, column=cache(source.column))

    def _conformed(self, source: Source, columns: Sequence[Column]) -> Table:
        return conform_table(source, self._model.schema, columns, self._overrides)

    def _first_fault(self, error: IfthenError, faulty: pa.Table) -> IfthenError:
        """Columns are read in order, so a later batch may hold the fault that comes first."""
        columns = list(self._tested)

        for source in map(self._source, chain([faulty], self._batches)):
            for at, column in enumerate(columns):
                try:
                    self._conformed(source, [column])
                except IfthenError as earlier:
                    error, columns = earlier, columns[:at]
                    break
            if not columns:
                break
        return error

    def _remark_on(self, tally: Tally) -> None:
        found = tally.categories()
        if not self._heading.is_numbered:
            summary = Table(self._model.schema, dict(found), self.n_rows)
            remark_on_categories(self._model, summary, self._lines)
        for column in self._tested:
            remark_on_column(self._model, column, found.get(column.name), tally.gaps[column.name])
