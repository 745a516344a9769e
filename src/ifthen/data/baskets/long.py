"""Tables with a row for each item of each basket."""

import numpy as np
import pandas as pd

from ifthen.data.baskets.columns import Columns
from ifthen.data.baskets.names import basket_names, is_fraction, item_names, order_names
from ifthen.data.baskets.runs import is_in_runs, is_plainly_long, items_by_shape, key_by_shape
from ifthen.data.baskets.stored import Baskets, from_pairs, without_gaps, without_unused
from ifthen.messages import IfthenError, count, listing, option, remark
from ifthen.rules.table import Indices


def long_baskets(columns: Columns, keys: list[str], item: str) -> Baskets:
    if item in keys:
        raise IfthenError(f"Column {item!r} cannot hold both the baskets and the items.")
    items, codes = columns.items(item)
    rows = without_gaps(items, np.ones(columns.n_rows, np.int64), codes)
    return joined(rows, columns, keys)._replace(layout="long")


def joined(rows: Baskets, columns: Columns, keys: list[str]) -> Baskets:
    """One basket for all the rows that agree in the columns `keys`."""
    if not keys:
        return rows
    groups = _groups(columns, keys)
    if n_lost := int((groups < 0).sum()):
        _require_few_gaps(groups, keys)
        remark(f"Left out {count(n_lost, 'row')} with a gap in {listing(keys)}.")
    n, owners = int(groups.max(initial=-1)) + 1, groups[rows.owners]
    baskets = from_pairs(rows.items, owners[owners >= 0], rows.codes[owners >= 0], n)
    return without_unused(baskets)._replace(layout="long" if n < rows.n_baskets else "lists")


def keys_of_lists(columns: Columns) -> list[str]:
    """The columns that name the baskets, where a row has several items."""
    if columns.reading.basket_columns or columns.reading.layout == "lists":
        return list(map(columns.find, columns.reading.basket_columns))
    keys = [name for name in order_names(columns.names) if _is_grouping(columns, name, False)][:1]
    if keys:
        remark(
            f"Took the rows with the same {listing(keys)} as a basket; "
            f"{option('layout', 'lists')} makes each row a basket."
        )
    return keys


def _groups(columns: Columns, keys: list[str]) -> Indices:
    """Each row's basket, numbered as they first appear."""
    groups: Indices = np.zeros(columns.n_rows, np.int64)
    for key in keys:
        own = columns.keys(key)
        known = (groups >= 0) & (own >= 0)
        groups[known] = pd.factorize((groups * (int(own.max(initial=0)) + 1) + own)[known])[0]
        groups[~known] = -1
    return groups


def _require_few_gaps(owners: Indices, keys: list[str]) -> None:
    if (owners < 0).mean() > 0.25:
        raise IfthenError(
            f"{listing(keys)} is blank in {(owners < 0).sum():,} of {len(owners):,} rows, from "
            f"row {(owners < 0).argmax() + 1:,} on; fill in each row's basket."
        )


def long_columns(columns: Columns) -> tuple[list[str], str] | None:
    """The columns of the baskets and of the items, if they are named or the table looks long."""
    reading = columns.reading
    keys = list(map(columns.find, reading.basket_columns))
    item = None if reading.item is None else columns.find(reading.item)
    if keys and item:
        return keys, item
    is_wanted = reading.layout == "long" or reading.names_columns
    free = [name for name in columns.names if name not in (*keys, item)]
    groupings = [name for name in basket_names(free) if _is_grouping(columns, name, is_wanted)]
    keys = keys or groupings[:1]
    item = item or next(iter(item_names(free)), None)
    if len(columns.names) == 2 and not (keys and item):
        pair = sorted(
            columns.names, key=lambda name: name == item or bool(keys and name != keys[0])
        )
        if is_wanted or _is_long_pair(columns, *pair):
            keys, item = pair[:1], pair[1]
    elif not (keys and item):
        keys, item = _completed_by_shape(columns, keys, item)
    if keys and item:
        remark(
            f"Took the rows with the same {listing(keys)} as a basket, and {item!r} as its items; "
            f"{option('basket')} and {option('item')} name other columns"
            + ("." if is_wanted else f", and {option('layout', 'table')} makes each row a basket.")
        )
        return keys, item
    if is_wanted:
        raise IfthenError(
            f"Name the column of the {'items' if keys else 'baskets'} with "
            f"{option('item' if keys else 'basket')}: {listing(free, 30)}."
        )
    if keys and is_in_runs(columns.keys(keys[0])):
        remark(
            f"Took each row as a basket, although rows share their {keys[0]!r}; "
            f"{option('basket', keys[0])} with {option('item')} brings them together."
        )
    return None


def _is_grouping(columns: Columns, name: str, is_wanted: bool) -> bool:
    return is_wanted or int(np.count_nonzero(columns.cells(name).counts())) < 0.95 * columns.n_rows


def _completed_by_shape(
    columns: Columns, keys: list[str], item: str | None
) -> tuple[list[str], str | None]:
    """A key without an item is only worth a hint."""
    key = keys[0] if keys else key_by_shape(columns)
    found = items_by_shape(columns, key) if key and len(keys) < 2 else []
    if not key or not found or (item and item not in found):
        return keys, item
    is_plain = is_in_runs(columns.keys(key)) and is_plainly_long(columns, key, found[0])
    return [key], item or (found[0] if is_plain else None)


def _is_long_pair(columns: Columns, key: str, item: str) -> bool:
    """In a long table the keys repeat and so do the items, but a pair hardly does."""
    n_pairs = int(_groups(columns, [key, item]).max(initial=-1)) + 1
    if n_pairs < 0.7 * columns.n_rows or columns.is_unique(key) or columns.is_unique(item):
        return False
    values = [columns.cells(name).values for name in (key, item)]
    if any(is_fraction(value) for own in values for value in own):
        return False
    are_numbers = all(value.strip().isdecimal() for own in values for value in own)
    is_named = bool(basket_names([key]) or item_names([item]))
    if is_named or (is_in_runs(columns.keys(key)) and not are_numbers):
        return True
    raise IfthenError(
        f"The columns {listing([key, item])} may be baskets and their items "
        f"({option('layout', 'long')}), two items of each basket ({option('layout', 'lists')}), or "
        f"two properties ({option('layout', 'table')}); say which."
    )
