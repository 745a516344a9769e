"""`ifthen distill`."""

import json
import re
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

import ifthen

QUICK = ("--set", "min_sample=1000", "--set", "max_nodes=4")
MODULE = """
print("loading")
def decide(X):
    assert list(X) == ["income", "age", "home", "noise"]
    return X.income > 35
def broken(X):
    raise RuntimeError("the server\\nis down")
"""


@pytest.fixture
def distill(run, loans):
    loans.to_csv("loans.csv", index=False)
    Path("black_box.py").write_text(MODULE)
    yield lambda *arguments, data="loans.csv": run("distill", data, *QUICK, *arguments)
    sys.modules.pop("black_box", None)


def save_pipeline(frame, encoder):
    X = frame.drop(columns="decision")
    text = list(X.select_dtypes(exclude=["number", "datetime"]))
    numbers = ("passthrough", list(X.select_dtypes("number")))
    tree = DecisionTreeClassifier(random_state=0)
    pipeline = make_pipeline(make_column_transformer((encoder, text), numbers), tree)
    joblib.dump(pipeline.fit(X, frame.decision), "model.joblib")


def test_a_pipeline_is_explained_saved_and_shown(distill, run, loans):
    save_pipeline(loans[["home", "age", "income", "decision"]], OneHotEncoder())
    result = distill("--oracle", "model.joblib", "--target", "decision", "-o", "tree.json")
    assert re.search(r"to the black box, on [78]\d held-out rows\nAgreement  100.0%", result.out)
    assert "always accept" in result.out
    assert "accuracy is 100.0%" in result.out.replace("\n", " ")
    rules = ifthen.load("tree.json")
    assert f"asked about {rules.record.queries:,} rows" in result.out
    assert result.out.partition("\n")[2] in run("show", "tree.json").out
    assert "otherwise" in run("show", "tree.json", "--tree").out
    assert (rules.predict(loans) == loans.decision).all()


def test_a_function_in_the_current_folder_never_sees_the_target(distill):
    with_module = distill("--oracle", "black_box:decide", "--target", "Decision", "--json")
    summary = json.loads(with_module.out)
    assert "decision" not in summary["columns"]
    assert summary["rules"][0]["if"] in ("income <= 35", "income > 35")
    assert [each["agreement"] for each in summary["fidelity"]["classes"]] == [1, 1]
    assert summary["queries"] > 1000
    assert "accuracy is not measured" in with_module.err


def test_a_saved_model_is_an_oracle_and_names_the_target(distill, run):
    run("learn", "loans.csv", "--target", "decision", "--no-estimate", "-o", "rules.json")
    fidelity = json.loads(distill("--oracle", "rules.json", "--json").out)["fidelity"]
    assert fidelity["agreement"] == fidelity["accuracies"]["oracle"] == 1


def test_predictions_need_no_queries(distill, loans):
    result = distill("--predictions", "decision")
    assert "Queries: none" in result.out
    assert "ccuracy" not in result.out
    assert "Precision" not in result.out
    loans.assign(guess=np.where(loans.income > 35, "accept", "refuse")).to_csv("both.csv")
    result = distill("--predictions", "guess", "--target", "decision", "--json", data="both.csv")
    summary = json.loads(result.out)
    assert list(summary["columns"]) == ["income", "age", "home", "noise"]
    assert summary["fidelity"]["agreement"] == 1 > summary["fidelity"]["accuracies"]["tree"]


@pytest.mark.filterwarnings("ignore::ifthen.Remark")
@pytest.mark.parametrize("read", [pd.read_csv, ifthen.read])
@pytest.mark.parametrize("unknown", ["error", "ignore"])
def test_the_oracle_gets_the_file_as_it_was_trained_on_it(distill, loans, read, unknown):
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(loans.age % 5, unit="D")
    answers = np.where(loans.noise > 0, "yes", "no")
    loans.assign(home=" " + loans.home, day=days, insured=answers).to_csv("untidy.csv")
    save_pipeline(read("untidy.csv"), OneHotEncoder(handle_unknown=unknown))
    result = distill("--oracle", "model.joblib", "-t", "decision", "--json", data="untidy.csv")
    assert json.loads(result.out)["fidelity"]["accuracies"]["oracle"] == 1


def test_the_seed_and_the_settings_are_used(distill):
    result = distill("--predictions", "decision", "--seed", 7, "--set", "max_nodes=1", "--json")
    summary = json.loads(result.out)
    assert (summary["n_rules"], summary["record"]["seed"]) == (1, 7)


def test_the_help_warns_that_code_is_run(run):
    assert "The first two run your code" in " ".join(run("distill", "--help").out.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either --oracle MODEL or --predictions COLUMN"),
        ("--oracle absent.joblib", "'absent.joblib' is none"),
        ("--oracle absent:model", "No module named 'absent'"),
        ("--oracle black_box:decid", "has no attribute 'decid'"),
        ("--oracle loans.csv", "Opening loans.csv with joblib"),
        ("--oracle black_box:broken", "the oracle raised RuntimeError: the server is down."),
        ("--oracle black_box:decide", "name them with --target"),
        ("--oracle model.joblib --target age", "takes 'age' as an input"),
        ("--oracle model.joblib -o model.joblib", "would destroy an input"),
        ("--oracle model.joblib --reader polars", "no reader 'polars'"),
        ("--predictions decision --target decision", "cannot be both"),
        ("--predictions decision --reader pandas", "--reader is for --oracle"),
        ("--predictions noise", "continuous"),
        ("--predictions decision --set sampler=any", "sampler must be"),
    ],
)
def test_mistakes_are_explained(distill, loans, arguments, message):
    save_pipeline(loans, OrdinalEncoder())
    result = distill(*arguments.split())
    assert result.code == 1
    assert message in result.err


def test_predictions_may_be_probabilities(distill, loans):
    chance = np.where(loans.income > 35, 0.8, 0.1)
    loans.assign(chance=np.r_[np.nan, chance[1:]]).to_csv("chances.csv", index=False)
    result = distill("--predictions", "chance", "--json", data="chances.csv")
    summary = json.loads(result.out)
    assert summary["classes"] == [0, 1]
    assert summary["fidelity"]["agreement"] > 0.95
    assert "probabilities" in result.err


def test_a_model_of_fewer_unnamed_columns_is_explained(distill, loans):
    model = DecisionTreeClassifier().fit(loans[["income", "age"]].to_numpy(), loans.decision)
    joblib.dump(model, "model.joblib")
    error = " ".join(distill("--oracle", "model.joblib", "-t", "decision").err.split())
    assert "takes 2 columns and does not name them, but the data has 4" in error


def test_many_answers_do_not_flood_the_report(distill, loans):
    loans.assign(amount=loans.income).to_csv("amounts.csv", index=False)
    result = distill("--predictions", "amount", data="amounts.csv")
    table, rest = result.out.partition("Black box's answer")[2].split("And ")
    assert len(table.splitlines()) <= 22
    assert "rarer answers" in rest
    assert "each is taken as a class" in " ".join(result.err.split())


def test_a_dirty_cell_is_named(distill, loans):
    incomes = ["oops", *loans.income[1:]]
    loans.assign(income=incomes).to_csv("dirty.csv", index=False)
    result = distill("--oracle", "black_box:decide", "-t", "decision", data="dirty.csv")
    assert "Column 'income' has 'oops' among its numbers" in " ".join(result.err.split())


def test_learn_points_to_distill(distill, run):
    assert "ifthen distill" in run("learn", "loans.csv", "-t", "decision", "--with", "trepan").err
