"""Whatever users give, as baskets."""

from typing import Any

import numpy as np
import pyarrow as pa

from ifthen.data.baskets.stored import Baskets


def baskets_of(data: Any) -> Baskets:
    if isinstance(data, Baskets):
        return data
    lists = pa.array(data)
    coded = lists.values.dictionary_encode()
    return Baskets(
        coded.dictionary.to_pylist(), np.array(lists.offsets, np.int64), np.array(coded.indices)
    )
