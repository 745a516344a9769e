"""Random numbers for kernels. The state is an array, so it pickles with the population."""

import numpy as np

from ifthen.rules.table import Floats
from ifthen.search.bitsets import Bits
from ifthen.search.compiling import inline, signed
from ifthen.search.intrinsics import mix


@inline
def uniform(state: Bits) -> float:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return signed(mix(state[0]) >> np.uint64(11)) * 2.0**-53


@inline
def below(state: Bits, bound: int) -> int:
    return signed(uniform(state) * bound)


@inline
def weighted(state: Bits, running_totals: Floats) -> int:
    """A position, drawn in proportion to the step that the totals take there."""
    wanted, low, size = uniform(state) * running_totals[-1], 0, len(running_totals)
    while size > 1:
        half = size // 2
        low += half * (running_totals[low + half - 1] <= wanted)
        size -= half
    return low
