"""A file's rows as a black box expects them: as ifthen reads them, or as pandas does."""

from collections.abc import Collection
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from ifthen.data.frames import typed_frame
from ifthen.data.overrides import Overrides
from ifthen.data.sources import Source
from ifthen.learners.trepan.oracle import Oracle
from ifthen.messages import IfthenError, count, listing, name_key, option
from ifthen.ruleset import RuleSet

READERS = ("pandas", "ifthen")


class TableFile(NamedTuple):
    path: Path
    encoding: str
    skip: int | None
    cells: pa.Table
    source: Source
    overrides: Overrides


def oracle_for(black_box: Any, file: TableFile, reader: str, hidden: Collection[str]) -> Oracle:
    """It gets the columns that it was trained on, if it names them, and never the hidden ones."""
    if reader == "pandas":
        frame = _as_pandas_reads(file)
    else:
        schema = black_box.schema if isinstance(black_box, RuleSet) else None
        frame = typed_frame(file.cells, file.source, file.overrides, (), schema, lenient=True)
    ours = dict(zip(frame.columns, _our_names(frame, file.source.names), strict=True))
    wanted = _wanted(black_box, frame) or {c: c for c in frame.columns if ours[c] not in hidden}
    for column in wanted:
        if ours[column] in hidden:
            raise IfthenError(
                f"The oracle takes {column!r} as an input, but {option('target')} is never one."
            )
    _require_width(black_box, [ours[column] for column in wanted])
    shown = frame[list(wanted)].set_axis(list(wanted.values()), axis=1)
    return Oracle(black_box, shown, [ours[column] for column in wanted], len(frame))


def _require_width(black_box: Any, names: list[str]) -> None:
    """A model that was fitted on an array knows only how many columns it takes."""
    width = getattr(black_box, "n_features_in_", None)
    if isinstance(width, Integral) and width != len(names):
        raise IfthenError(
            f"The oracle takes {count(int(width), 'column')} and does not name them, but the data "
            f"has {len(names):,} to give it: {listing(names)}. Use a file with just its columns, "
            "in its order, or fit it on a data frame."
        )


def _as_pandas_reads(file: TableFile) -> pd.DataFrame:
    source = file.source
    if source.separator is None:
        return file.cells.to_pandas()  # type: ignore[no-any-return]
    try:
        frame = pd.read_csv(
            file.path,
            sep=source.separator,
            header=0 if source.named else None,
            skiprows=file.skip,
            encoding=file.encoding,
            low_memory=False,
        )
    except (ValueError, OSError) as error:
        raise IfthenError(f"pandas cannot read {file.path.name}.") from error
    # Rows of nothing but separators are not rows to us.
    frame = frame if len(frame) == source.n_rows else frame.dropna(how="all")
    if len(frame) != source.n_rows or not set(source.names) <= set(_our_names(frame, source.names)):
        raise IfthenError(f"pandas finds other rows or columns in {file.path.name} than ifthen.")
    return frame


def _our_names(frame: pd.DataFrame, names: tuple[str, ...]) -> list[str]:
    """pandas keeps the spaces around a name, and columns that are empty."""
    if frame.shape[1] == len(names):
        return list(names)
    return [_find(str(column), names) or str(column) for column in frame.columns]


def _wanted(black_box: Any, frame: pd.DataFrame) -> dict[Any, str]:
    """The frame's columns that the black box names, each with its name for it."""
    if isinstance(black_box, RuleSet) and black_box.schema.named:
        names = [column.name for column in black_box.model.tested_columns()]
    else:
        names = list(getattr(black_box, "feature_names_in_", ()))
    columns = {str(column): column for column in frame.columns}
    found = {name: _find(name, columns) for name in names}
    if absent := [name for name, column in found.items() if column is None]:
        raise IfthenError(f"The oracle takes {listing(absent)}, which the data does not have.")
    return {columns[column]: name for name, column in found.items() if column is not None}


def _find(name: str, names: Collection[str]) -> str | None:
    alike = (other for other in names if name_key(other) == name_key(name))
    return name if name in names else next(alike, None)
