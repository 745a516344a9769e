"""XCS (Wilson, 1995): reinforcement learning whose policy is a set of rules."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd

from ifthen import extras, progress
from ifthen.learners import settings
from ifthen.learners.base import Seed
from ifthen.learners.finishing import record_of
from ifthen.learners.lcs.options import MOST_COPIES, TOURNAMENT
from ifthen.learners.lcs.policy import policy_block
from ifthen.learners.lcs.population import Row, empty_population
from ifthen.learners.lcs.reinforcement import Sets, appraise, reinforce
from ifthen.learners.lcs.variation import Settings
from ifthen.messages import IfthenError
from ifthen.rules.model import Model
from ifthen.ruleset import RuleSet

if TYPE_CHECKING:
    from gymnasium import Env

# The policy is checked against the population on so many of the latest distinct observations.
_MOST_VISITED = 10_000
_LONGEST = 32
_MOST_REWARDS = 100


@dataclass(kw_only=True, eq=False)
class XCSAgent:
    """Learns from rewards in a Gymnasium environment with discrete actions.

    Args:
        population_size: The most copies of rules that the population holds.
        gamma: What a reward is worth one step earlier.
        exploration: The share of steps, while learning, on which the action is random.
        tolerance: The error that counts as none, as a share of the smallest step between rewards.
        ga_threshold: How many steps a niche waits, on average, between breedings.
        crossover: The chance that two parents are crossed.
        mutation: The chance of each change to a child.
        random_state: Seeds the agent and the environment.
    """

    population_size: int = 5000
    gamma: float = 0.9
    exploration: float = 0.5
    tolerance: float = 0.005
    ga_threshold: float = 50
    crossover: float = 0.8
    mutation: float = 0.1
    random_state: Seed = 0

    _settings: ClassVar = {
        "population_size": settings.whole(2, most=MOST_COPIES),
        **dict.fromkeys(("gamma", "exploration", "crossover", "mutation"), settings.between(0, 1)),
        "tolerance": settings.between(1e-9, 1),
        "ga_threshold": settings.between(0, 10**9),
        "random_state": settings.SEED,
    }

    def learn(self, env: "Env[Any, Any]", steps: int) -> Self:
        """Take so many steps, going on from any earlier learning, and update `rules_`."""
        extras.require("rl", "gymnasium")
        settings.check(self._settings, self)
        settings.require("steps", steps, settings.whole(1))
        if not hasattr(env, "action_space"):
            raise IfthenError(f"Expected an environment, as from gymnasium.make, not {env!r}.")
        if not hasattr(self, "rules_"):
            self._begin(env)
        elif (env.observation_space, env.action_space) != (self._senses.space, self._actions):
            raise IfthenError("This agent has learned with other observations or actions.")
        self._play(env, steps)
        self._adopt()
        return self

    def act(self, observation: Any) -> int:
        """The action that `rules_` chooses."""
        if not hasattr(self, "rules_"):
            raise IfthenError("The agent has no rules yet; call learn first.")
        key = self._senses.row(observation).tobytes()
        if key not in self._choices:
            self._choices[key] = int(self.rules_.predict(self._senses.table(observation))[0])
        return self._choices[key]

    @property
    def history_(self) -> pd.DataFrame:
        """A row for each finished episode of learning, exploration included."""
        return pd.DataFrame(getattr(self, "_episodes", []), columns=["steps", "reward"])

    def _begin(self, env: "Env[Any, Any]") -> None:
        from gymnasium.spaces import Discrete

        from ifthen.learners.lcs.senses import Senses

        if not isinstance(env.action_space, Discrete):
            raise IfthenError(f"XCS needs discrete actions, not {env.action_space}.")
        self._actions: Any = env.action_space
        self._seed = settings.seed_of(self.random_state)
        self._random = np.random.default_rng(self._seed)
        self._senses = Senses(env, self._random)
        grid = self._senses.grid
        self._capacity, self._longest = self.population_size, min(len(grid.axes), _LONGEST)
        room = self._capacity + int(self._actions.n) + 2
        self._population = empty_population(
            room, self._longest, grid.n_bins, grid.ordered, self._seed
        )
        self._rewards, self._reward_step = {0.0}, 1.0
        self._visited: dict[bytes, None] = {}
        self._episodes: list[tuple[int, float]] = []

    def _play(self, env: "Env[Any, Any]", steps: int) -> None:
        engine = (self._population, self._engine_settings(), self._sets())
        values = engine[2].values
        row = self._see(env.reset(seed=int(self._random.integers(2**31)))[0])
        length, earned = 0, 0.0
        for step in range(steps):
            appraise(*engine, row)
            action = self._choose(values)
            observation, reward, terminated, truncated, _ = env.step(
                int(self._actions.start) + action
            )
            payoff, next_row = float(reward), self._see(observation)
            length, earned = length + 1, earned + payoff
            tolerance = self._tolerance_after(payoff)
            # An episode that was only cut short would have gone on earning.
            if not terminated:
                appraise(*engine, next_row)
                payoff += self.gamma * values.max()
            reinforce(*engine, row, action, payoff, tolerance)
            row = next_row
            if terminated or truncated:
                self._episodes.append((length, earned))
                row, length, earned = self._see(env.reset()[0]), 0, 0.0
                progress.report(f"Learning: step {step:,} of {steps:,}")

    def _choose(self, values: Any) -> int:
        explores = self._random.random() < self.exploration
        options = range(len(values)) if explores else np.flatnonzero(values == values.max())
        return int(options[int(self._random.random() * len(options))])

    def _see(self, observation: Any) -> Row:
        row = self._senses.row(observation)
        self._visited[row.tobytes()] = self._visited.pop(row.tobytes(), None)
        if len(self._visited) > _MOST_VISITED:
            del self._visited[next(iter(self._visited))]
        return row

    def _tolerance_after(self, reward: float) -> float:
        if not np.isfinite(reward):
            raise IfthenError(f"The environment gave a reward of {reward}.")
        if reward not in self._rewards and len(self._rewards) < _MOST_REWARDS:
            self._rewards.add(reward)
            # One great penalty must not drown the small rewards that tell good paths apart.
            levels = sorted(self._rewards)
            self._reward_step = max(float(np.diff(levels).min()), (levels[-1] - levels[0]) / 1000)
        return self.tolerance * self._reward_step

    def _engine_settings(self) -> Settings:
        if self.population_size > self._capacity:
            raise IfthenError("population_size cannot grow once learning has begun.")
        return Settings(
            population_size=int(self.population_size),
            longest=self._longest,
            ga_threshold=float(self.ga_threshold),
            crossover=float(self.crossover),
            mutation=float(self.mutation),
            tournament=TOURNAMENT,
            subsume_offspring=True,
            subsume_niche=False,
            n_mutable_actions=int(self._actions.n),
            feedback=0.0,
        )

    def _sets(self) -> Sets:
        matching, acting = np.empty((2, len(self._population.rules)), np.int32)
        values, backing = np.zeros((2, self._actions.n))
        guide = np.arange(1.0, len(self._senses.grid.axes) + 1)
        return Sets(np.empty_like(self._population.alive), matching, acting, guide, values, backing)

    def _adopt(self) -> None:
        grid, first, n_actions = self._senses.grid, int(self._actions.start), int(self._actions.n)
        visited = np.frombuffer(b"".join(self._visited), np.uint16).reshape(-1, len(grid.axes))
        block = policy_block(self._population, grid, visited, n_actions, self._tolerance_after(0))
        actions, record = tuple(range(first, first + n_actions)), record_of(self, self._seed)
        self.rules_ = RuleSet(
            Model(self._senses.schema, "action", None, actions, (block,), record=record)
        )
        self._choices: dict[bytes, int] = {}
