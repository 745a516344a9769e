import itertools
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

import ifthen
from ifthen import IfthenError, RuleSet, XCSAgent
from ifthen.environments import Maze, Multiplexer


def play(agent, env, **start):
    (observation, _), n_steps, is_over = env.reset(**start), 0, False
    while not is_over:
        observation, reward, *endings, _ = env.step(agent.act(observation))
        n_steps, is_over = n_steps + 1, any(endings)
    return n_steps, reward


class Bandit(gymnasium.Env):
    """Actions -1 and 0. The first pays when it is warm and the door is open."""

    action_space = spaces.Discrete(2, start=-1)
    observation_space = spaces.Dict(
        {"door": spaces.Discrete(2, start=5), "heat": spaces.Box(-np.inf, np.inf, (1,), np.float64)}
    )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = {
            "door": self.np_random.integers(5, 7),
            "heat": self.np_random.normal(20, 5, 1),
        }
        return self.state, {}

    def step(self, action):
        is_wanted = self.state["door"] == 6 and self.state["heat"][0] > 20
        return self.state, -100.0 * ((action == -1) != is_wanted), True, False, {}


@pytest.mark.parametrize("env", [Multiplexer(), Maze()])
def test_the_environments_follow_gymnasium(env):
    check_env(env, skip_render_check=True)


def test_the_multiplexer_is_solved_from_rewards(tmp_path):
    agent = XCSAgent().learn(Multiplexer(11), 40_000)
    inputs = np.array(list(itertools.product((0, 1), repeat=11)))
    answers = inputs[np.arange(2048), 3 + inputs[:, :3] @ [4, 2, 1]].tolist()
    agent.rules_.save(tmp_path / "policy.json")
    for rules in (ifthen.load(tmp_path / "policy.json"), RuleSet.parse(str(agent.rules_))):
        assert rules.predict(inputs).tolist() == answers
    assert list(map(agent.act, inputs[::50])) == answers[::50]
    assert len(agent.rules_) <= 32


def test_the_maze_is_walked_by_short_paths():
    maze = Maze()
    agent = XCSAgent().learn(maze, 40_000)
    steps = [play(agent, maze, options={"start": cell})[0] for cell in maze.starts]
    assert sum(steps) <= 1.1 * sum(map(maze.distance, maze.starts))


def test_the_lake_is_crossed_and_values_are_discounted():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    agent = XCSAgent(gamma=0.8).learn(lake, 20_000)
    assert play(agent, lake) == (6, 1)
    assert sum(agent.rules_.explain([[0]]).shares[0]) == pytest.approx(0.8**5, abs=0.01)


def test_mixed_observations_shifted_actions_and_negative_rewards():
    agent = XCSAgent().learn(Bandit(), 10_000)
    states = [{"door": door, "heat": [heat]} for door, heat in ((6, 26), (6, 14), (5, 26))]
    assert list(map(agent.act, states)) == [-1, 0, 0]


class Echo(gymnasium.Env):
    """Pays one more than `base` for the action that mirrors the observation."""

    action_space = spaces.Discrete(4)

    def __init__(self, n_states, base):
        self.observation_space, self.base = spaces.Discrete(n_states), base

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = int(self.np_random.integers(self.observation_space.n))
        return self.state, {}

    def step(self, action):
        return self.state, self.base + (action == 3 - self.state), True, False, {}


@pytest.mark.parametrize(("n_states", "base"), [(1, 0), (4, 1000), (4, -1000)])
def test_one_state_and_large_offsets(n_states, base):
    agent = XCSAgent().learn(Echo(n_states, base), 3000)
    assert list(map(agent.act, range(n_states))) == [3, 2, 1, 0][:n_states]
    for stranger in (99, None, "x", [0, 1]):
        with pytest.raises(IfthenError, match="is not an observation"):
            agent.act(stranger)


def test_a_great_penalty_does_not_hide_the_short_path():
    cliff = gymnasium.make("CliffWalking-v1", max_episode_steps=100)
    assert play(XCSAgent().learn(cliff, 50_000), cliff)[0] == 13


def test_the_same_seed_gives_the_same_policy_also_across_a_pickle():
    first, second = (XCSAgent(random_state=3).learn(Maze(), 2000) for _ in range(2))
    resumed = pickle.loads(pickle.dumps(second)).learn(Maze(), 2000)
    assert first.learn(Maze(), 2000).rules_ == resumed.rules_ != second.rules_


def test_mistakes_are_named():
    with pytest.raises(IfthenError, match="call learn first"):
        XCSAgent().act(0)
    with pytest.raises(IfthenError, match="discrete actions"):
        XCSAgent().learn(gymnasium.make("Pendulum-v1"), 10)
    agent = XCSAgent().learn(Maze(), 10)
    with pytest.raises(IfthenError, match="other observations"):
        agent.learn(Multiplexer(), 10)
    with pytest.raises(IfthenError, match="no probabilities"):
        agent.rules_.predict_proba([[0] * 8])
