"""Compiling, caching, threads, forks and signals, most of which need a process of their own."""

import os
import pty
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ifthen

FIT = """
import numpy as np, ifthen
from ifthen.search.growing import grow
np.random.seed()
X = np.random.default_rng(0).random((300, 4))
def fit():
    return str(ifthen.RipperClassifier().fit(X, X[:, 0] + X[:, 1] > 1).rules_)
"""


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def installation(tmp_path):
    """A copy of the package that has never been compiled."""
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(
        Path(ifthen.__file__).parent, tmp_path / "site" / "ifthen", ignore=ignore
    )


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy"}),
        (["show", "model.json"], {"pandas", "numba", "sklearn"}),
        (["predict", "model.json", "loans.csv"], {"numba", "sklearn"}),
    ],
)
def test_commands_import_only_what_they_need(run, loans, arguments, unwanted):
    loans.to_csv("loans.csv", index=False)
    run("learn", "loans.csv", "-t", "decision", "-o", "model.json")
    code = f"""
import atexit, sys
atexit.register(lambda: print(*sys.modules))
sys.argv[1:] = {arguments}
import ifthen.__main__
"""
    imported = set(python(code).stdout.splitlines()[-1].split())
    assert "typer" in imported
    assert not unwanted & imported


def test_code_is_compiled_once_until_any_kernel_source_changes(installation, loans, run):
    loans.to_csv("loans.csv", index=False)
    learn = (
        "import sys; sys.argv[1:] = 'learn loans.csv -t decision'.split(); import ifthen.__main__"
    )
    first, second = (python(learn, PYTHONPATH=str(installation.parent)) for _ in range(2))
    assert first.stderr.count("only the first run waits") == 1
    assert (second.stderr, second.stdout) == ("", first.stdout)
    with (installation / "search" / "histograms.py").open("a") as source:
        source.write("# Only helpers live here.\n")
    code = FIT + "fit(); print(len(grow.stats.cache_hits), len(grow.signatures))"
    assert python(code, PYTHONPATH=str(installation.parent)).stdout.split() == ["0", "1"]


def test_fitting_needs_no_writable_folder(installation):
    # A file where a folder is wanted stops even the superuser.
    blocked = installation / "search" / "__pycache__"
    blocked.touch()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    done = python(
        FIT + "print(fit(), grow.stats.cache_path)", PYTHONPATH=str(installation.parent), **places
    )
    assert done.stdout.endswith("None\n")
    assert "if x" in done.stdout


def test_the_same_seed_gives_the_same_rules_in_any_process():
    first, second = (python(FIT + "print(fit())", PYTHONHASHSEED=seed).stdout for seed in "12")
    assert first == second
    assert "if x" in first


def test_fitting_after_a_fork():
    code = """
import multiprocessing
first = fit()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(fit).get(60) == first)
"""
    assert python(FIT + code).stdout == "True\n"


def test_threads_give_the_serial_rules(loans):
    def fit(seed):
        return (
            ifthen.RipperClassifier(random_state=seed)
            .fit(loans[["age", "noise", "income"]], loans.decision)
            .rules_
        )

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(fit, range(12))) == list(map(fit, range(12)))


def test_a_terminal_shows_progress_and_ctrl_c_stops_an_endless_fit(loans, tmp_path):
    loans.to_csv(tmp_path / "loans.csv", index=False)
    arguments = (
        "-m ifthen learn loans.csv -t decision --with ripper --set passes=1000000000 -o model.json"
    )
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, *arguments.split()],
        cwd=tmp_path,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        # A test run in the background would otherwise pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"for this class" not in shown:
                shown += os.read(screen, 1000)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(screen)
    assert [path.name for path in tmp_path.iterdir()] == ["loans.csv"]
