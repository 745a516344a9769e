"""Gymnasium's observations as rows: a column for each component, called x0, x1 and so on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import Env, spaces

from ifthen.learners.lcs.grid import MOST_CATEGORIES, Axis, Grid
from ifthen.learners.lcs.population import Row
from ifthen.messages import IfthenError
from ifthen.rules.schema import Column, Schema
from ifthen.rules.table import Coded, Floats, Table, Values

MOST_COMPONENTS = 1000
# A number is cut evenly between its bounds, and at its quantiles if those say little.
_N_BINS = 16
_SURVEY_STEPS = 1000
# Environments write "no bound" as a huge number, too.
_HUGE = 1e9


class Senses:
    def __init__(self, env: Env[Any, Any], random: np.random.Generator) -> None:
        self.space = env.observation_space
        components = list(_components(self.space))
        if len(components) > MOST_COMPONENTS:
            raise IfthenError(
                f"Observations may have {MOST_COMPONENTS:,} components, not {len(components):,}."
            )
        has_numbers = not all(is_category for is_category, _, _ in components)
        seen = self._survey(env, random) if has_numbers else np.zeros((0, len(components)))
        self._is_category, self._low, self._high = map(np.array, zip(*components, strict=True))
        self.grid = Grid(_axis(f"x{at}", *part, seen[:, at]) for at, part in enumerate(components))
        self.schema = Schema(
            tuple(axis.column for axis in self.grid.axes), tuple(self.grid.names), False
        )
        # Categories are whole numbers in order, so they too can be told apart by cuts.
        self._cuts = np.full((len(components), self.grid.n_bins.max()), np.inf)
        for cuts, axis in zip(self._cuts, self.grid.axes, strict=True):
            cuts[: axis.n_bins - 1] = axis.cuts or [int(value) for value in axis.categories[:-1]]

    def row(self, observation: Any) -> Row:
        try:
            numbers = _flat(self.space, observation).reshape(len(self._cuts))
        except (ValueError, TypeError, KeyError):
            numbers = None
        if (
            numbers is None
            or (self._is_category & (numbers.clip(self._low, self._high).round() != numbers)).any()
        ):
            raise IfthenError(f"{observation!r} is not an observation from {self.space}.")
        bins: Row = 1 + (numbers[:, None] > self._cuts).sum(axis=1, dtype=np.uint16)
        bins[np.isnan(numbers)] = 0
        return bins

    def table(self, observation: Any) -> Table:
        values: dict[str, Values] = {}
        for axis, number in zip(self.grid.axes, _flat(self.space, observation), strict=True):
            category = Coded(np.zeros(1, np.intp), (f"{number:.0f}",))
            values[axis.column.name] = np.array([number]) if axis.column.is_ordered else category
        return Table(self.schema, values, 1)

    def _survey(self, env: Env[Any, Any], random: np.random.Generator) -> Floats:
        """Observations from acting at random."""
        actions: Any = env.action_space
        seen = [env.reset(seed=int(random.integers(2**31)))[0]]
        for action in actions.start + random.integers(actions.n, size=_SURVEY_STEPS):
            observation, _, terminated, truncated, _ = env.step(int(action))
            seen += [observation, *([env.reset()[0]] if terminated or truncated else [])]
        return np.array([_flat(self.space, observation) for observation in seen])


def _components(space: Any) -> Iterator[tuple[bool, float, float]]:
    """For each component: whether it is a category, and its lowest and highest values."""
    if isinstance(space, spaces.Tuple | spaces.Dict):
        for part in space.values() if isinstance(space, spaces.Dict) else space:
            yield from _components(part)
    elif isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        sizes = np.ravel(space.n if isinstance(space, spaces.Discrete) else space.nvec).tolist()
        starts = np.ravel(space.start).tolist()
        yield from ((True, low, low + size - 1) for low, size in zip(starts, sizes, strict=True))
    elif isinstance(space, spaces.MultiBinary):
        yield from [(True, 0, 1)] * int(np.prod(space.shape))
    elif isinstance(space, spaces.Box):
        bounds = zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
        yield from ((False, low, high) for low, high in bounds)
    else:
        raise IfthenError(f"Rules cannot test observations from {space}.")


def _flat(space: Any, observation: Any) -> Floats:
    if isinstance(space, spaces.Dict):
        return np.concatenate([_flat(part, observation[key]) for key, part in space.items()])
    if isinstance(space, spaces.Tuple):
        return np.concatenate(list(map(_flat, space, observation)))
    return np.asarray(observation, np.float64).ravel()


def _axis(name: str, is_category: bool, low: float, high: float, seen: Floats) -> Axis:
    if is_category and high - low >= MOST_CATEGORIES:
        raise IfthenError(
            f"A component has over {MOST_CATEGORIES:,} values; describe it by its parts."
        )
    if is_category:
        # A column with one value could not be tested, and a rule needs a test.
        values = range(int(low), int(max(high, low + 1)) + 1)
        return Axis(Column(name, "category"), categories=tuple(map(str, values)))
    landmarks = np.nanquantile(seen, np.linspace(0.01, 0.99, _N_BINS))
    if max(-low, high) < _HUGE:
        even = np.linspace(low, high, _N_BINS)
        is_cramped = np.ptp(landmarks) < (high - low) / 8
        landmarks = np.concatenate([even, landmarks]) if is_cramped else even
    return Axis(Column(name, "number")).extended(
        landmarks.round() if isinstance(low, int) else landmarks
    )
