"""What the reinforcement learner's policy achieves after a fixed number of steps."""

import itertools
import time
from argparse import Namespace
from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
import pandas as pd

import ifthen
from benchmarks import BenchmarkError
from benchmarks.compare import one_core
from benchmarks.report import print_table

BITS = 11
LAKE_EPISODES = 100
WARM_UP_STEPS = 2_000
FORMATS = {
    "steps": ",.0f",
    "result": ".4f",
    "best possible": ".4f",
    "rules": ".1f",
    "seconds": ".2f",
}


class Task(NamedTuple):
    name: str
    make_env: Callable
    steps: int
    judge: Callable  # From an agent and an environment, the result and the best possible.


def measure(options: Namespace) -> pd.DataFrame:
    if find_spec("gymnasium") is None:
        raise BenchmarkError("Gymnasium is missing. Get it with: pip install gymnasium")
    with one_core():
        return pd.DataFrame(run(task, seed) for task in tasks() for seed in range(options.seeds))


def show(figures: pd.DataFrame, options: Namespace) -> None:
    print_table("Reinforcement learning", figures.groupby("task", sort=False).mean(), FORMATS)


def tasks() -> list[Task]:
    import gymnasium

    from ifthen.environments import Maze, Multiplexer

    def lake():
        return gymnasium.make("FrozenLake-v1", is_slippery=False)

    return [
        Task(f"{BITS}-bit multiplexer: accuracy", lambda: Multiplexer(BITS), 50_000, accuracy),
        Task("Maze: mean path length", Maze, 50_000, path_length),
        Task("FrozenLake: success rate", lake, 30_000, success_rate),
    ]


def run(task: Task, seed: int) -> dict:
    ifthen.XCSAgent(random_state=seed).learn(task.make_env(), WARM_UP_STEPS)
    agent, env = ifthen.XCSAgent(random_state=seed), task.make_env()
    start = time.process_time()
    agent.learn(env, task.steps)
    seconds = time.process_time() - start
    result, best = task.judge(agent, env)
    about = {"task": task.name, "seed": seed, "steps": task.steps}
    return about | {
        "result": result,
        "best possible": best,
        "rules": len(agent.rules_),
        "seconds": seconds,
    }


def accuracy(agent, env) -> tuple[float, float]:
    inputs = np.array(list(itertools.product([0, 1], repeat=BITS)), np.int8)
    return np.mean([agent.act(bits) == env.answer(bits) for bits in inputs]), 1.0


def path_length(agent, env) -> tuple[float, float]:
    lengths = [len(episode(agent, env, options={"start": cell})) for cell in env.starts]
    return np.mean(lengths), np.mean([env.distance(cell) for cell in env.starts])


def success_rate(agent, env) -> tuple[float, float]:
    return np.mean([sum(episode(agent, env, seed=seed)) > 0 for seed in range(LAKE_EPISODES)]), 1.0


def episode(agent, env, **reset: object) -> list[float]:
    """The reward of each step that the policy takes."""
    observation, _ = env.reset(**reset)
    rewards = []
    while True:
        observation, reward, terminated, truncated, _ = env.step(agent.act(observation))
        rewards.append(reward)
        if terminated or truncated:
            return rewards
