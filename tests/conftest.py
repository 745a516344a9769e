import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from ifthen.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")

LEVELS = ("abc", "abcde", "ab", "abcd")


@pytest.fixture
def loans():
    """Generated applications, refused when income is low, or when a renter is young."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "income": random.integers(10, 100, 400),
            "age": random.integers(18, 70, 400),
            "home": random.choice(["rent", "own", "family"], 400),
            "noise": random.normal(size=400).round(2),
        }
    )
    refused = (frame.income <= 35) | ((frame.home == "rent") & (frame.age <= 40))
    return frame.assign(decision=np.where(refused, "refuse", "accept"))


@pytest.fixture
def weather():
    """Quinlan's fourteen Saturday mornings."""
    outlooks = {"s": "sunny", "o": "overcast", "r": "rainy"}
    X = {
        "outlook": [outlooks[letter] for letter in "ssorrrossrsoor"],
        "temperature": [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71],
        "humidity": [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91],
        "windy": [letter == "t" for letter in "ftfffttfffttft"],
    }
    return pd.DataFrame(X), ["yes" if letter == "y" else "no" for letter in "nnyyynynyyyyyn"]


@pytest.fixture
def messy():
    """Makes tables of numbers and categories, with three noisy classes."""

    def table(seed, gaps=0.0, n_rows=160):
        random = np.random.default_rng(seed)
        numbers = {name: random.integers(0, 12, n_rows) / 1 for name in ("p", "q")}
        kinds = {n: random.choice(list(v), n_rows) for n, v in zip("rstu", LEVELS, strict=True)}
        X = pd.DataFrame(numbers | kinds)
        score = (X.p > 4) * 1 + (X.q > 6) * (X.r != "a") + (X.s < "c") * (X.t == "a") + (X.u == "a")
        y = np.where(random.random(n_rows) < 0.15, random.integers(0, 3, n_rows), score % 3)
        return X.mask(random.random(X.shape) < gaps), y

    return table


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run the command line in an empty folder, at 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["ifthen", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return command
