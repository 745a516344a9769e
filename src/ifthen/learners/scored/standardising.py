"""A numeric target as the search takes it."""

import numpy as np

from ifthen.rules.table import Floats

# A few numbers that lie so many standard deviations beyond the rest have no say in the rules.
_WILD = 6


def standardised(values: Floats, weights: Floats) -> tuple[Floats, float]:
    """With a mean of 0 and a deviation of 1, and what that 1 stands for."""
    # Scaling first keeps the squares of tiny and of huge numbers finite.
    scale = float(np.abs(values).max()) or 1.0
    values, n_wild = values / scale, 2 + len(values) // 2000
    if len(values) > 10 * n_wild:
        tame = np.sort(values)[n_wild:-n_wild]
        reach = _WILD * tame.std()
        if reach:
            values = values.clip(tame[0] - reach, tame[-1] + reach)
    centred = values - np.average(values, weights=weights)
    spread = float(np.average(centred**2, weights=weights) ** 0.5) if np.ptp(values) else 1e-9
    return centred / spread * bool(np.ptp(values)), spread * scale
