"""From a command's options to a table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from ifthen.data.files import Layout, read_cells
from ifthen.data.files.label_files import declared_labels
from ifthen.data.mistakes import check_source
from ifthen.data.overrides import Overrides, find_names, resolve_overrides
from ifthen.data.sources import Source, arrow_source
from ifthen.messages import IfthenError, find_name, listing, name_key, remark
from ifthen.rules.model import Model

_LAYOUT = ("header", "sheet", "separator", "skip", "encoding")
_FOLDS = (
    "task",
    "positive",
    "rebalance",
    "group",
    "time",
    "group_repeats",
    "folds",
    "repeats",
    "seed",
)
_COLUMN_LISTS = ("ignore", "keep", "categorical", "numeric")


def read_file(
    path: Path, options: Mapping[str, Any], expected: Iterable[str]
) -> tuple[pa.Table, Source]:
    cells = read_cells(path, _layout(options, expected))
    return cells.table, arrow_source(*cells)


def _layout(options: Mapping[str, Any], expected: Iterable[str]) -> Layout:
    return Layout(**{name: options[name] for name in _LAYOUT}, expected=tuple(expected))


def layout_for(model: Model, options: Mapping[str, Any]) -> Layout:
    return _layout(options, [column.name for column in model.schema.columns if model.schema.named])


def read_for(
    model: Model, path: Path, options: Mapping[str, Any], lines: Sequence[int] = ()
) -> tuple[pa.Table, Source, Overrides]:
    """New rows for a model. `lines` are its rule set's."""
    cells = read_cells(path, layout_for(model, options))
    return cells.table, *prepared(model, arrow_source(*cells), options, lines)


def prepared(
    model: Model, source: Source, options: Mapping[str, Any], lines: Sequence[int]
) -> tuple[Source, Overrides]:
    """The source, checked against the model, and what the options say about its cells."""
    if not source.named and set(source.names) == {*model.schema.inputs, model.target}:
        # It has no header, but is laid out as the training file was, target included.
        source = replace(source, named=True)
    missing = gap_codes(options["missing"])
    spelling = options["decimal"], options["date_order"]
    overrides = resolve_overrides(source.names, (), (), missing, *spelling)
    check_source(model, source, overrides, lines)
    return source, overrides


def read_for_folds(
    path: Path, options: Mapping[str, Any]
) -> tuple[pa.Table, Source, list[str], dict[str, Any]]:
    """A table, its targets, and the keywords that `compare` and `resample` share."""
    cells, source = read_file(path, options, options["target"] or [])
    keywords: dict[str, Any] = {name: options[name] for name in _FOLDS}
    keywords |= column_options(options, source.names) | {"n_jobs": options["jobs"] or -1}
    xml = options["labels"] and Path(options["labels"])
    targets, others = targets_in(path, cells, options["target"], xml, keywords["keep"])
    return cells, source, targets, keywords | {"ignore": keywords["ignore"] + others}


def targets_in(
    path: Path, cells: pa.Table, given: list[str] | None, xml: Path | None, kept: Iterable[str]
) -> tuple[list[str], list[str]]:
    """The columns to predict, and the other labels of a Mulan or MEKA file, which are no inputs."""
    names, declared = cells.column_names, declared_labels(path, cells, xml)
    targets = [find_name(name, names) for name in column_list(given, names)] or declared
    if not targets:
        mulan = ", or Mulan's labels with --labels" * (".arff" in path.name.lower())
        raise IfthenError(f"Name the column to predict with --target{mulan}: {listing(names, 30)}.")
    others = [name for name in declared if name not in {*targets, *find_names(kept, names)}]
    if others:
        remark(f"Set aside the file's other labels, {listing(others, 3)}; --keep names one to use.")
    return list(dict.fromkeys(targets)), others


def column_options(options: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """What was said about the columns, as the keywords of `ifthen.learn`."""
    lists = {name: column_list(options[name], names) for name in _COLUMN_LISTS}
    spelling = {name: options[name] for name in ("decimal", "date_order")}
    return lists | spelling | {"missing": gap_codes(options["missing"])}


def overrides_of(options: Mapping[str, Any], names: Sequence[str]) -> Overrides:
    keywords = column_options(options, names)
    del keywords["ignore"], keywords["keep"]
    return resolve_overrides(names, **keywords)


def gap_codes(given: Iterable[str] | None) -> dict[str | None, list[str]]:
    codes: dict[str | None, list[str]] = defaultdict(list)
    for text in given or ():
        column, _, code = text.rpartition("=")
        codes[column or None].append(code if column else text)
    return codes


def column_list(given: Iterable[str] | None, names: Sequence[str]) -> list[str]:
    """`a,b` is two columns, unless one column is called just that."""
    keys = set(map(name_key, names))
    return [
        n for text in given or () for n in ([text] if name_key(text) in keys else text.split(","))
    ]
