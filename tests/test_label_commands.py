"""Several labels on the command line."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import ifthen
from ifthen.datasets import make_graded_bits

X, Y, C = make_graded_bits(200)
C = C.round(2)
TAGS = ["; ".join(Y.columns[row > 0]) for row in Y.to_numpy()]
QUICK = ("--no-estimate", "--set", "iterations=10000")


@pytest.fixture
def files(run):
    pd.concat([X, Y, C.add_suffix(" sure")], axis=1).to_csv("wide.csv", index=False)
    sure = ["; ".join(f"{c:.0%}" for c in row if c) for row in C.to_numpy()]
    X.assign(tags=TAGS, sure=sure).to_csv("lists.csv", index=False)
    X.assign(tags=TAGS).to_csv("tags.csv", index=False)


def result(run, *arguments):
    finished = run(*arguments, "--json")
    assert finished.code == 0, finished.err
    return json.loads(finished.out)


def test_a_column_of_lists_is_noticed(run, files):
    found = result(run, "learn", "tags.csv", "-t", "tags", "-o", "model.json")
    assert (found["task"], found["classes"]) == ("labels", ["high", "low"])
    assert found["held_out"]["hamming_loss"] == 0
    assert found["held_out"]["baseline"] == pytest.approx(1 - Y.mean(axis=None))
    assert "Hamming loss    0.0%" in run("evaluate", "model.json", "tags.csv").out
    assert (
        result(run, "learn", "tags.csv", "-t", "tags", "--task", "class", "--no-estimate")["task"]
        == "class"
    )


def test_confidences_in_columns_and_in_lists_are_alike(run, files):
    wide = "wide.csv", "-t", "high", "-t", "low", "--confidence", "low sure,high sure"
    result(run, "learn", *wide, *QUICK, "-o", "wide.json")
    result(
        run, "learn", "lists.csv", "-t", "tags", "--confidence", "sure", *QUICK, "-o", "lists.json"
    )
    rules = ifthen.load("wide.json")
    assert rules.model.blocks == ifthen.load("lists.json").model.blocks
    assert rules.schema.inputs == tuple(X)
    error = (rules.predict_confidence(X) - C[["high", "low"]]).abs().mean(axis=None)
    for name in ("wide", "lists"):
        measured = result(run, "evaluate", f"{name}.json", f"{name}.csv")
        assert measured["confidence_error"] == pytest.approx(error)
    table = pd.read_csv(io.StringIO(run("predict", "wide.json", "tags.csv", "--explain").out))
    assert [set(cell.split("; ")) for cell in table.prediction] == [
        set(t.split("; ")) for t in TAGS
    ]
    assert table.confidence_low.tolist() == pytest.approx(rules.predict_confidence(X)[:, 1])
    assert table.because[0].startswith(table.prediction[0].split(";")[0] + ": ")


@pytest.mark.parametrize(
    ("options", "learner"),
    [
        (("--with", "c45"), "C4.5"),
        (("--with", "ripper", "--set", "passes=1"), "binary relevance around RIPPER"),
        (("--with", "part", "--transform", "rakel", "--set", "k=1"), "RAkEL around PART"),
        (("--transform", "pairwise"), "pairwise ranking around RIPPER"),
    ],
)
def test_every_way_is_saved_and_shown(run, files, options, learner):
    run("learn", "tags.csv", "-t", "tags", "--no-estimate", "-o", "model.json", *options)
    assert f"Learned by {learner}" in run("show", "model.json").out
    assert result(run, "evaluate", "model.json", "tags.csv")["subset_accuracy"] == 1


def test_forgotten_confidences_are_not_inputs(run, files):
    assert list(
        result(run, "learn", "wide.csv", "-t", "low,high", "--no-estimate")["columns"]
    ) == list(X)
    kept = run("learn", "wide.csv", "-t", "low,high", "--keep", "low sure", "--no-estimate")
    assert "gives a label away" in kept.err


def test_grades_may_be_their_own_labels(run):
    pd.concat([X, C], axis=1).to_csv("grades.csv", index=False)
    run(
        "learn",
        "grades.csv",
        "-t",
        "low,high",
        "--confidence",
        "low,high",
        *QUICK,
        "-o",
        "model.json",
    )
    assert result(run, "evaluate", "model.json", "grades.csv")["confidence_error"] < 0.05
    X.assign(p=Y.low, q=Y.high).to_csv("renamed.csv", index=False)
    assert result(run, "evaluate", "model.json", "renamed.csv", "-t", "p,q")["hamming_loss"] == 0


def test_a_files_other_labels_are_not_inputs(run):
    header = [f"@attribute {name} {{0,1}}" for name in (*Y, *X)]
    rows = pd.concat([Y, X], axis=1).to_csv(index=False, header=False)
    Path("bits.arff").write_text("\n".join(["@relation 'bits: -C 2'", *header, "@data", rows]))
    assert result(run, "learn", "bits.arff", "--no-estimate")["classes"] == ["low", "high"]
    assert list(result(run, "learn", "bits.arff", "-t", "low", "--no-estimate")["columns"]) == list(
        X
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--confidence", "sure", "--with", "c45"), "Only --with multilabel-lcs"),
        (("--confidence", "tags"), "both a label and a confidence"),
        (("--confidence", "B0,B1"), "Cannot tell which labels"),
        (("--positive", "low", "--ignore", "sure"), "predict several labels"),
        (("--transform", "rakel", "--task", "class"), "--transform gives several labels"),
        (("-t", "B0"), "A label's column holds 0 and 1"),
    ],
)
def test_mistakes_are_named(run, files, options, message):
    finished = run("learn", "lists.csv", "-t", "tags", *options)
    assert (finished.code, message in finished.err) == (1, True), finished.err
