"""Baskets that are Python collections. Their items come back as they were given."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain
from operator import iadd
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ifthen.data.baskets.stored import Baskets, without_gaps, without_items
from ifthen.messages import IfthenError, listing
from ifthen.rules.table import Indices

_PLAIN = {list, tuple, set, frozenset}


def listed(given: Iterable[Any]) -> Baskets:
    return without_items(_as_given(given), {""})


def _as_given(given: Iterable[Any]) -> Baskets:
    baskets = given if isinstance(given, list) else list(given)
    if not set(map(type, baskets)) <= _PLAIN:
        baskets = [_as_list(basket, at) for at, basket in enumerate(baskets)]
    first = type(next(chain.from_iterable(baskets), None))
    # Both quick ways refuse an item of another type.
    with suppress(pa.ArrowException, TypeError, OverflowError, UnicodeError):
        if first is str:
            texts = pa.array(baskets, pa.large_list(pa.large_string()), from_pandas=False)
            return _encoded(texts.values, np.diff(texts.offsets))
        if first in (int, np.int64):
            # Arrow itself would cut 2.5 down to 2.
            numbers = np.frombuffer(array("q", _joined(baskets)), np.int64)
            return _encoded(pa.array(numbers), _sizes(baskets))
    return _of_any_items(baskets)


def _encoded(every: pa.Array, sizes: Indices) -> Baskets:
    coded = every.dictionary_encode()
    codes = coded.indices.fill_null(-1) if coded.null_count else coded.indices
    items = coded.dictionary.to_numpy(zero_copy_only=False).tolist()
    return without_gaps(items, sizes, np.asarray(codes))


def _of_any_items(baskets: Sequence[Any]) -> Baskets:
    try:
        codes, items = pd.factorize(np.fromiter(_joined(baskets), object))
    except TypeError as error:
        raise IfthenError(f"An item must be hashable, as text and numbers are ({error}).") from None
    return without_gaps(items.tolist(), _sizes(baskets), codes)


def _joined(baskets: Sequence[Any]) -> list[Any]:
    return reduce(iadd, baskets, [])


def _sizes(baskets: Sequence[Any]) -> Indices:
    return np.fromiter(map(len, baskets), np.int64, len(baskets))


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
