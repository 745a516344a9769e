"""A full disk, a closed pipe, Ctrl-C and a missing extra, as the command line meets them."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

MODELS = Path(__file__).parent / "models"
WRITERS = [
    "learn loans.csv -t decision --with oner -o old.json",
    "refit scorecard.json loans.csv -o old.json",
    "predict scorecard.json loans.csv -o old.csv",
    "predict scorecard.json loans.csv -o old.parquet",
    "export scorecard.json --to sql -o old.sql",
    "mine loans.csv -o old.csv",
    "report scorecard.json loans.csv -o old.html",
]
PRINTERS = ["--version", "show scorecard.json", "predict scorecard.json loans.csv"]


@pytest.fixture(autouse=True)
def folder(loans, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Buffered output fails late, which is the harder case.
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    loans = loans.replace({"home": {"family": "with family"}})
    loans.assign(insured=True, joined="2021-02-03").to_csv("loans.csv", index=False)
    shutil.copy(MODELS / "scorecard.json", tmp_path)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments], stderr=subprocess.PIPE, text=True, timeout=60, **options
    )


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (4, 4))


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize(
    ("mishap", "code"), [(OSError(28, "No space left on device"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_write_that_is_cut_short_leaves_the_old_file(run, monkeypatch, command, mishap, code):
    def fail(_):
        raise mishap

    Path(command.split()[-1]).write_text("old")
    before = contents()
    monkeypatch.setattr(os, "fsync", fail)
    done = run(*command.split())
    assert (done.code, contents()) == (code, before)
    assert ("No space left on device" in done.err) == (code == 1)


@pytest.mark.parametrize("name", ["old.csv", "old.parquet"])
def test_a_disk_that_fills_midway_leaves_the_old_file(name):
    Path(name).write_text("old")
    before = contents()
    done = python("-Bm", "ifthen", *PRINTERS[-1].split(), "-o", name, preexec_fn=no_room)
    assert (done.returncode, done.stderr) == (1, f"Error: Cannot write {name}: File too large.\n")
    assert contents() == before


@pytest.mark.parametrize("command", PRINTERS)
def test_printing_to_a_full_disk_is_one_line_of_error(command):
    with Path("out.txt").open("w") as out:
        done = python("-Bm", "ifthen", *command.split(), stdout=out, preexec_fn=no_room)
    assert (done.returncode, done.stderr) == (1, "Error: File too large.\n")


@pytest.mark.parametrize("command", PRINTERS)
def test_a_closed_pipe_is_silent(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = python("-m", "ifthen", *command.split(), stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize("module", ["typer", "numpy"])
def test_ctrl_c_while_starting_is_silent(module):
    code = f"""
import signal, sys
def interrupt(event, details):
    if event == "import" and details[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
sys.argv[1:] = ["show", "scorecard.json"]
import ifthen.__main__
"""
    done = python("-c", code)
    assert (done.returncode, done.stderr) == (130, "")


@pytest.mark.parametrize(
    ("use", "extra"),
    [
        ("import ifthen.environments", "rl"),
        ("ifthen.XCSAgent().learn(None, 10)", "rl"),
        (f"sys.argv[1:] = {WRITERS[-1].split()}; import ifthen.__main__", "report"),
    ],
)
def test_a_missing_extra_names_its_install_command(use, extra):
    hide = "sys.modules.update(gymnasium=None, jinja2=None, matplotlib=None)"
    done = python("-c", f"import sys; {hide}; import ifthen; {use}")
    assert done.stderr.endswith(f"pip install '.[{extra}]'\n")
