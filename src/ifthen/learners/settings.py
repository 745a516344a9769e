"""What an estimator's parameters may be, as a table that `fit` checks."""

import secrets
from collections.abc import Callable, Collection, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from ifthen.messages import IfthenError


class Allowed(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def whole(least: int, or_none: bool = False, most: int | None = None) -> Allowed:
    def accepts(value: Any) -> bool:
        is_whole = isinstance(value, Integral) and not isinstance(value, bool)
        return or_none if value is None else is_whole and bool(least <= value <= (most or value))

    upper = f"to {most:,}" if most else "up"
    return Allowed(f"a whole number from {least} {upper}{', or None' if or_none else ''}", accepts)


def between(least: float, most: float, or_none: bool = False) -> Allowed:
    def accepts(value: Any) -> bool:
        return (
            or_none if value is None else isinstance(value, Real) and least <= float(value) <= most
        )

    return Allowed(f"a number from {least:,} to {most:,}{', or None' if or_none else ''}", accepts)


def one_of(*choices: str | None) -> Allowed:
    described = " or ".join(map(repr, choices))
    return Allowed(described, lambda value: isinstance(value, str | None) and value in choices)


FLAG = Allowed("True or False", lambda value: isinstance(value, Integral | np.bool_))
SEED = Allowed(
    "a whole number from 0 up, a NumPy random generator, or None",
    lambda value: (
        isinstance(value, np.random.RandomState | np.random.Generator)
        or whole(0, or_none=True).accepts(value)
    ),
)
CLASS_WEIGHT = Allowed(
    "'balanced', a dict of weights by class, or None",
    lambda value: value is None or isinstance(value, Mapping) or one_of("balanced").accepts(value),
)
IGNORE = Allowed("'auto' or a list of columns", lambda value: isinstance(value, Collection))


def seed_of(random_state: Any) -> int:
    if random_state is None:
        return secrets.randbits(32)
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(4), "little")
    return int(random_state)


def check(allowed: Mapping[str, Allowed], estimator: object) -> None:
    for name, what in allowed.items():
        require(name, getattr(estimator, name), what)


def require(name: str, value: object, allowed: Allowed) -> None:
    if not allowed.accepts(value):
        raise IfthenError(f"{name} must be {allowed.description}, not {value!r}.")
