"""Generated problems have the answers that their names promise."""

import subprocess
import sys

import pytest

from ifthen import IfthenError
from ifthen.datasets import make_multiplexer, make_parity


@pytest.mark.parametrize(("n_bits", "n_address"), [(3, 1), (11, 3), (264, 8)])
@pytest.mark.parametrize("shuffle_columns", [False, True])
def test_the_address_chooses_the_register(n_bits, n_address, shuffle_columns):
    X, y = make_multiplexer(n_bits, 60, shuffle_columns=shuffle_columns)
    assert X.shape == (60, n_bits)
    for row, answer in zip(X.to_dict("records"), y, strict=True):
        address = int("".join(str(row[f"A{bit}"]) for bit in range(n_address)), 2)
        assert answer == row[f"R{address}"]


def test_parity_ignores_the_noise():
    X, y = make_parity(3, 100, n_noise=2, shuffle_columns=True)
    assert sorted(X) == ["B0", "B1", "B2", "N0", "N1"]
    assert y.tolist() == ((X.B0 + X.B1 + X.B2) % 2).tolist()


@pytest.mark.parametrize("make", [make_multiplexer, make_parity])
def test_the_seed_decides_the_rows_and_shuffling_only_moves_columns(make):
    plain, shuffled = make(11)[0], make(11, shuffle_columns=True)[0]
    assert list(plain) != list(shuffled)
    assert plain.equals(shuffled[plain.columns])
    assert not plain.equals(make(11, random_state=1)[0])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: make_multiplexer(12), "6, 11, 20"),
        (lambda: make_multiplexer(11.0), "n_bits must be a whole number"),
        (lambda: make_multiplexer(11, 0), "n_rows must be a whole number from 1"),
        (lambda: make_parity(0), "n_bits must be a whole number from 1"),
        (lambda: make_parity(3, n_noise=-1), "n_noise must be a whole number from 0"),
    ],
)
def test_impossible_sizes(make, message):
    with pytest.raises(IfthenError, match=message):
        make()


def test_a_plain_import_reaches_them():
    subprocess.run([sys.executable, "-c", "import ifthen; ifthen.datasets.make_parity"], check=True)
