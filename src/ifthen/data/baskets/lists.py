"""Baskets that are Python collections. Their items come back as they were given."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain
from operator import iadd
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ifthen.data.baskets.stored import Baskets, without_gaps
from ifthen.messages import IfthenError, listing

_PLAIN = {list, tuple, set, frozenset}
_ARROW_TYPES = {int: pa.int64(), np.int64: pa.int64(), str: pa.string()}


def listed(given: Iterable[Any]) -> Baskets:
    baskets = given if isinstance(given, list) else list(given)
    if not set(map(type, baskets)) <= _PLAIN:
        baskets = [_as_list(basket, at) for at, basket in enumerate(baskets)]
    # Told the type, Arrow converts in one pass, and refuses items of another type.
    if kind := _ARROW_TYPES.get(type(next(chain.from_iterable(baskets), None))):
        with suppress(pa.ArrowException, TypeError, OverflowError, UnicodeError):
            return from_arrow_lists(pa.array(baskets, pa.large_list(kind), from_pandas=False))
    return _of_any_items(baskets)


def from_arrow_lists(lists: pa.Array) -> Baskets:
    lists = lists.combine_chunks() if isinstance(lists, pa.ChunkedArray) else lists
    coded = lists.flatten().dictionary_encode()
    codes = np.array(coded.indices.fill_null(-1) if coded.null_count else coded.indices, np.int32)
    items = coded.dictionary.to_numpy(zero_copy_only=False).tolist()
    sizes = np.asarray(lists.value_lengths().fill_null(0))
    return without_gaps(items, sizes, codes)


def _of_any_items(baskets: Sequence[Any]) -> Baskets:
    every: list[Any] = reduce(iadd, baskets, [])
    try:
        codes, items = pd.factorize(np.fromiter(every, object, len(every)))
    except TypeError as error:
        raise IfthenError(f"An item must be hashable, as text and numbers are ({error}).") from None
    sizes = np.fromiter(map(len, baskets), np.int64, len(baskets))
    return without_gaps(items.tolist(), sizes, codes)


def _as_list(basket: Any, position: int) -> list[Any]:
    if isinstance(basket, np.ndarray | pd.Series) and basket.ndim == 1:
        return list(basket.tolist())
    if isinstance(basket, Mapping):
        return [item for item, amount in basket.items() if amount]
    if isinstance(basket, Iterable) and not isinstance(basket, str | bytes):
        return list(basket)
    if pd.isna(basket):
        return []
    is_text = isinstance(basket, str | bytes)
    raise IfthenError(
        f"Basket {position + 1:,} is the {'string' if is_text else 'value'} {listing([basket])}, "
        f"not a list of items; {'split it, or ' * is_text}put it in a list of its own."
    )
