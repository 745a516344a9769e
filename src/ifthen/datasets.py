"""Generated problems: columns that matter only together, and labels with graded confidence."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifthen.learners.settings import require, whole
from ifthen.messages import IfthenError

Problem = tuple[pd.DataFrame, "pd.Series[int]"]
GradedProblem = tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]


def make_multiplexer(
    n_bits: int = 11,
    n_rows: int = 2000,
    *,
    shuffle_columns: bool = False,
    random_state: int | None = 0,
) -> Problem:
    """Random bits, where the address A0, A1, ... says which register R0, R1, ... is the answer.

    A0 is the address's highest bit. With k address bits, `n_bits` is k + 2**k: 6, 11, 20, 37, ...
    """
    require("n_bits", n_bits, whole(3))
    n_address = int(n_bits).bit_length() - 1
    if n_address + 2**n_address != n_bits:
        raise IfthenError(
            f"A multiplexer has k + 2**k bits (3, 6, 11, 20, 37, 70, 135, 264, ...), not {n_bits}."
        )
    random = np.random.default_rng(random_state)
    bits = _random_bits(random, n_rows, n_bits)
    addresses = bits[:, :n_address] @ 2 ** np.arange(n_address)[::-1]
    answers = bits[np.arange(n_rows), n_address + addresses]
    names = _names("A", n_address) + _names("R", 2**n_address)
    return _problem(bits, names, answers, random if shuffle_columns else None)


def make_parity(
    n_bits: int = 5,
    n_rows: int = 2000,
    *,
    n_noise: int = 0,
    shuffle_columns: bool = False,
    random_state: int | None = 0,
) -> Problem:
    """Random bits, with answer 1 if an odd number of B0, B1, ... are 1. N0, N1, ... are noise."""
    require("n_bits", n_bits, whole(1))
    require("n_noise", n_noise, whole(0))
    random = np.random.default_rng(random_state)
    bits = _random_bits(random, n_rows, n_bits + n_noise)
    answers = np.bitwise_xor.reduce(bits[:, :n_bits], axis=1)
    names = _names("B", n_bits) + _names("N", n_noise)
    return _problem(bits, names, answers, random if shuffle_columns else None)


def _random_bits(random: np.random.Generator, n_rows: int, n_columns: int) -> NDArray[np.int8]:
    require("n_rows", n_rows, whole(1))
    return random.integers(2, size=(n_rows, n_columns), dtype=np.int8)


def _names(prefix: str, number: int) -> list[str]:
    return [f"{prefix}{position}" for position in range(number)]


def _problem(
    bits: NDArray[np.int8],
    names: list[str],
    answers: NDArray[np.int8],
    shuffler: np.random.Generator | None,
) -> Problem:
    frame = pd.DataFrame(bits, columns=names)
    if shuffler is not None:
        frame = frame.iloc[:, shuffler.permutation(len(names))]
    return frame, pd.Series(answers, name="class")


def make_graded_bits(n_rows: int = 2000, *, random_state: int | None = 0) -> GradedProblem:
    """Five random bits, two overlapping labels, and the labels' confidences.

    Read as a binary number from B0 down, 0 to 19 are `low` and 12 to 31 are `high`. Where the two
    overlap, one label's confidence falls in even steps as the other's rises.
    """
    bits = _random_bits(np.random.default_rng(random_state), n_rows, 5)
    return _graded(
        pd.DataFrame(bits, columns=_names("B", 5)), bits @ 2 ** np.arange(5)[::-1], 11, 20
    )


def make_graded_numbers(n_rows: int = 2000, *, random_state: int | None = 0) -> GradedProblem:
    """Four numbers from -0.5 to 0.5, two overlapping labels, and the labels' confidences.

    X0 + X1 is `low` below 0.2 and `high` above -0.2, and the confidences cross in between.
    X2 and X3 are noise.
    """
    require("n_rows", n_rows, whole(1))
    numbers = np.random.default_rng(random_state).uniform(-0.5, 0.5, (n_rows, 4))
    return _graded(
        pd.DataFrame(numbers, columns=_names("X", 4)), numbers[:, :2].sum(axis=1), -0.2, 0.2
    )


def _graded(X: pd.DataFrame, level: NDArray[Any], start: float, stop: float) -> GradedProblem:
    rising = ((level - start) / (stop - start)).clip(0, 1)
    confidence = pd.DataFrame({"low": 1 - rising, "high": rising})
    return X, (confidence > 0).astype(np.int8), confidence
