"""C4.5's pessimistic estimate of the errors that a leaf or a rule will make."""

import math
from statistics import NormalDist
from typing import NamedTuple

from ifthen.search.compiling import helper


class Pessimism(NamedTuple):
    confidence: float
    # The normal deviate that is exceeded with that chance.
    z: float


def pessimism_at(confidence: float) -> Pessimism:
    return Pessimism(float(confidence), NormalDist().inv_cdf(1 - confidence))


@helper
def expected_errors(weight: float, errors: float, pessimism: Pessimism) -> float:
    """The upper confidence limit on the errors among `weight` rows."""
    if errors >= 1:
        return _normal_limit(weight, errors, pessimism.z)
    # The normal approximation fails here, and the limit for no errors is known exactly.
    flawless = weight * (1 - math.pow(pessimism.confidence, 1 / weight))
    return flawless + errors * (_normal_limit(weight, 1.0, pessimism.z) - flawless)


@helper
def _normal_limit(weight: float, errors: float, z: float) -> float:
    if errors + 0.5 >= weight:
        return weight if weight > errors else errors
    rate, spread = (errors + 0.5) / weight, z * z / weight
    deviation = z * math.sqrt((rate - rate * rate + spread / 4) / weight)
    return weight * (rate + spread / 2 + deviation) / (1 + spread)
