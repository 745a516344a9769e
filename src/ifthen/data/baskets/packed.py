"""Tables whose rows list their items, in one cell or across the columns."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ifthen.data.baskets.columns import Columns
from ifthen.data.baskets.grid import SAMPLE_CELLS, SAMPLE_ROWS, Grid, are_lists, left_out
from ifthen.data.baskets.lists import listed
from ifthen.data.baskets.names import are_item_slots, are_numbered, is_fraction, item_names, spelt
from ifthen.data.baskets.padding import dropped_padding
from ifthen.data.baskets.stored import Baskets, without_gaps, without_unused
from ifthen.data.labels.separating import FIRM, look_like_lists, split_cells
from ifthen.data.readings import GAP_MARKERS
from ifthen.messages import option, remark
from ifthen.rules.schema import category_key
from ifthen.rules.table import Coded


def column_of_lists(columns: Columns) -> str | None:
    """The column that has each basket's items, if the table is about that."""
    reading = columns.reading
    if reading.item is not None:
        name = columns.find(reading.item)
        return name if reading.layout == "lists" or _has_lists(columns, name) else None
    keys = set(map(columns.find, reading.basket_columns))
    names = [name for name in columns.names if name not in keys]
    if len(names) == 1:
        return names[0] if _has_lists(columns, names[0]) or _is_lone_text(columns) else None
    is_about_lists = len(names) == 2 or reading.layout == "lists"
    for name in names[::-1] if is_about_lists else item_names(names):
        if _has_lists(columns, name):
            remark(
                f"Took each row's items from {name!r} alone; {option('item')} names another "
                f"column, and {option('layout', 'table')} uses them all."
            )
            return name
    return None


def _is_lone_text(columns: Columns) -> bool:
    position = columns.source.names.index(columns.names[0])
    return len(columns.names) == 1 and not isinstance(columns.source.column(position), np.ndarray)


def _has_lists(columns: Columns, name: str) -> bool:
    if _has_collections(columns, name):
        return True
    cells = columns.cells(name)
    texts, uses = cells.values[:SAMPLE_ROWS], cells.counts()[:SAMPLE_ROWS].tolist()
    if _are_spaced_numbers(texts):
        return len({len(text.split()) for text in texts}) > 1 and bool(item_names([name]))
    are_amounts = all(is_fraction(text) or text.isdecimal() for text in texts)
    return _are_bracketed(texts) or (not are_amounts and look_like_lists(texts, uses))


def _are_spaced_numbers(texts: Sequence[str]) -> bool:
    return all(text.replace(" ", "").isdecimal() for text in texts)


def _has_collections(columns: Columns, name: str) -> bool:
    given = columns.as_given(name)
    first = None if given is None else next(iter(given.dropna()), None)
    return isinstance(first, Collection) and not isinstance(first, str | bytes)


def from_column(columns: Columns, name: str) -> Baskets:
    given = columns.as_given(name)
    if given is not None and _has_collections(columns, name):
        return listed(given.tolist())
    cells = columns.cells(name)
    are_numbers = _are_spaced_numbers(cells.values)
    split = list(map(str.split, cells.values)) if are_numbers else _split(cells.values)
    found = listed(list(map([*split, []].__getitem__, cells.codes.tolist())))
    texts = Coded(found.codes, tuple(map(str, found.items)))
    items, codes = spelt(texts, columns.reading.exact, columns.overrides.gap_codes(name))
    return without_unused(without_gaps(items, np.diff(found.starts), codes))


def _split(cells: Sequence[str]) -> list[list[str]]:
    """Among bracketed lists, inner brackets mean nothing and a bare `NULL` is no list."""
    if _are_bracketed(cells):
        cells = list(map(_flattened, cells))
    return split_cells(cells, (), FIRM)


def _flattened(cell: str) -> str:
    if not cell.startswith("["):
        return "[]"
    if not re.search(r"^\[\[|, ?\[", cell):
        return cell
    return "[" + cell.replace("[", "").replace("]", "") + "]"


def _are_bracketed(texts: Sequence[str]) -> bool:
    others = [text for text in texts if text[:1] + text[-1:] != "[]"]
    return len(others) < len(texts) and all(category_key(text) in GAP_MARKERS for text in others)


def from_rows(columns: Columns) -> Baskets | None:
    """Lists that were padded to fit a table, if that is what it holds."""
    reading, names = columns.reading, columns.source.names
    n_rows = max(min(SAMPLE_ROWS, SAMPLE_CELLS // len(names)), 20)
    first = zip(*(_texts(columns.cells(name)[:n_rows]) for name in names), strict=True)
    grid = Grid(list(first))
    rows = list(filter(None, grid.rows))
    if reading.layout != "lists" and not are_item_slots(names):
        has_names = columns.source.named and not are_numbered(names)
        if not rows or _are_measured(columns) or not are_lists(rows, has_names, True):
            return None
        remark(
            f"Took each row as a list of items; {option('layout', 'table')} keeps columns apart."
        )
    padding = dropped_padding(grid.padding, reading.exact)
    unwanted = left_out(names, rows, reading)
    parts = [columns.cells(name) for at, name in enumerate(names) if at not in unwanted]
    gaps = (*padding, *columns.overrides.missing.get(None, ()))
    items, codes = spelt(_side_by_side(parts), reading.exact, gaps)
    return without_unused(without_gaps(items, np.full(columns.n_rows, len(parts)), codes))


def _are_measured(columns: Columns) -> bool:
    """Named columns of numbers that are never blank, such as x1, x2 and x3, are a table."""
    cells = [columns.cells(name) for name in columns.names]
    is_full = all((own.codes >= 0).all() for own in cells)
    return is_full and columns.source.named and all(own.values[0].isdecimal() for own in cells)


def _texts(cells: Coded) -> list[str]:
    return [cells.values[code] if code >= 0 else "" for code in cells.codes.tolist()]


def _side_by_side(parts: Sequence[Coded]) -> Coded:
    """All the cells, row by row."""
    values: dict[str, int] = {}
    recoded = [
        np.array([*(values.setdefault(v, len(values)) for v in part.values), -1])[part.codes]
        for part in parts
    ]
    return Coded(np.array(recoded, np.int32).T.ravel(), tuple(values))
