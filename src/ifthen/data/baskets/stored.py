"""Baskets as the miner takes them."""

from collections.abc import Hashable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Baskets(NamedTuple):
    """Basket i has `codes[starts[i] : starts[i + 1]]`, in any order and perhaps with repeats."""

    # What each code stands for.
    items: Sequence[Hashable]
    starts: NDArray[np.int64]
    codes: NDArray[np.int32]
    # Where the items come from a table: each column's codes.
    columns: Mapping[str, Sequence[int]] = MappingProxyType({})

    @property
    def n_baskets(self) -> int:
        return len(self.starts) - 1
