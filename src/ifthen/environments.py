"""Two classic Gymnasium environments for classifier systems."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from ifthen import extras
from ifthen.datasets import make_multiplexer
from ifthen.messages import IfthenError

extras.require("rl", "gymnasium")

from gymnasium import Env, spaces  # noqa: E402

Cell = tuple[int, int]
Step = tuple[Any, float, bool, bool, dict[str, Any]]

# North, then clockwise.
_MOVES = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
_SIGHTS = {".": 0, "#": 1, "G": 2}
_MOST_STEPS = 50
# No two open cells look alike, so what is seen is enough to act on.
_LAYOUT = (
    "..#..G",
    "#...#.",
    "##.#..",
    "...#.#",
    ".#....",
    "#..#..",
)


class Multiplexer(Env[Any, Any]):
    """One step an episode: a reward of 1 for naming the bit that the leading bits address."""

    def __init__(self, n_bits: int = 11) -> None:
        names = make_multiplexer(n_bits, 1)[0].columns
        self._n_address = int(names.str.startswith("A").sum())
        self.observation_space = spaces.MultiBinary(n_bits)
        self.action_space = spaces.Discrete(2)
        self._bits = np.zeros(n_bits, np.int8)

    def answer(self, observation: Any) -> int:
        address = sum(
            int(bit) << place for place, bit in enumerate(observation[self._n_address - 1 :: -1])
        )
        return int(observation[self._n_address + address])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._bits = self.np_random.integers(0, 2, len(self._bits), dtype=np.int8)
        return self._bits.copy(), {}

    def step(self, action: int) -> Step:
        return self._bits.copy(), float(action == self.answer(self._bits)), True, False, {}


class Maze(Env[Any, Any]):
    """Walk to the goal, seeing only the eight neighbouring cells: open 0, wall 1 or goal 2.

    In `layout`, `.` is open, `#` a wall and `G` a goal. Actions run clockwise from north.
    """

    def __init__(self, layout: Sequence[str] = _LAYOUT) -> None:
        self._cells = {(y, x): sign for y, line in enumerate(layout) for x, sign in enumerate(line)}
        self._distances = self._flood()
        self.starts = [cell for cell, distance in sorted(self._distances.items()) if distance]
        if not self.starts or not set(self._cells.values()) <= set(_SIGHTS):
            raise IfthenError("A maze is drawn with . and #, and has a G that can be reached.")
        self.observation_space = spaces.MultiDiscrete([len(_SIGHTS)] * len(_MOVES))
        self.action_space = spaces.Discrete(len(_MOVES))
        self._at, self._n_steps = self.starts[0], 0

    def distance(self, cell: Cell) -> int:
        """The fewest steps to a goal."""
        return self._distances[cell]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """`options={"start": cell}` chooses where to begin."""
        super().reset(seed=seed)
        anywhere = self.starts[self.np_random.integers(len(self.starts))]
        self._at, self._n_steps = (options or {}).get("start", anywhere), 0
        return self._view(), {}

    def step(self, action: int) -> Step:
        ahead = _neighbours(self._at)[action]
        self._at = self._at if self._cells.get(ahead, "#") == "#" else ahead
        self._n_steps += 1
        has_arrived = self._cells[self._at] == "G"
        return self._view(), float(has_arrived), has_arrived, self._n_steps >= _MOST_STEPS, {}

    def _view(self) -> Any:
        return np.array([_SIGHTS[self._cells.get(cell, "#")] for cell in _neighbours(self._at)])

    def _flood(self) -> dict[Cell, int]:
        distances = {cell: 0 for cell, sign in self._cells.items() if sign == "G"}
        waiting = deque(distances)
        while waiting:
            cell = waiting.popleft()
            for other in _neighbours(cell):
                if self._cells.get(other) == "." and other not in distances:
                    distances[other] = distances[cell] + 1
                    waiting.append(other)
        return distances


def _neighbours(cell: Cell) -> list[Cell]:
    return [(cell[0] + down, cell[1] + right) for down, right in _MOVES]
