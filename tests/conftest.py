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
