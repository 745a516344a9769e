import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from msgspec.structs import replace
from sklearn import metrics

import ifthen

QUICK_LCS = ("--with", "lcs", "--set", "iterations=5000")


@pytest.fixture
def learned(run, loans):
    loans.to_csv("loans.csv", index=False)
    return run("learn", "loans.csv", "--target", "decision", "--with", "ripper", "-o", "model.json")


def test_learn_prints_rules_and_an_estimate(learned, loans):
    lines = learned.out.splitlines()
    n_poor = (loans.income <= 35).sum()
    assert (learned.code, lines[0]) == (0, "Read 400 rows and 5 columns from 'loans.csv'.")
    rule = f"1 if income <= 35 then refuse {n_poor} {n_poor / 400:.1%} 100.0%"
    assert rule in [" ".join(line.split()) for line in lines]
    for phrase in ("training figures", "Held out: 10 folds", "95% interval", "beat the baseline"):
        assert phrase in learned.out
    assert max(map(len, lines)) <= 80


def test_show_repeats_what_learn_said(run, learned):
    assert learned.out.partition("\n")[2] in run("show", "model.json").out
    assert run("show", "model.json", "--text").out == f"{ifthen.load('model.json')}\n"


def test_the_command_and_the_estimator_agree(run, learned, loans):
    arguments = ["--with", "irep", "--set", "variant=irep*", "--set", "max-rules=1", "--seed", "5"]
    result = json.loads(run("learn", "loans.csv", "-t", "DECISION", "--json", *arguments).out)
    estimator = ifthen.IREPClassifier("irep*", max_rules=1, random_state=5)
    assert result["text"] == str(estimator.fit(loans.iloc[:, :-1], loans.decision).rules_)
    assert [each["class"] for each in result["held_out"]["classes"]] == ["accept", "refuse"]


def test_a_file_as_people_save_it_gives_the_same_rules(run, learned, loans):
    messy = loans.assign(home=loans.home + " ").to_csv(index=False, sep=";", decimal=",")
    Path("messy.csv").write_text(f"\ufeffLoans, 2024\n\n{messy}\n;;;;\n", encoding="utf-8")
    run("learn", "messy.csv", "--target", "decision", "--with", "ripper", "-o", "messy.json")
    assert ifthen.load("messy.json").model.blocks == ifthen.load("model.json").model.blocks


def test_predict_keeps_cells_and_counts_novelties(run, learned):
    Path("new.csv").write_text("ref,home,age,income\n007,rent,20,90.0\n008,boat,20,\n")
    result = run("predict", "model.json", "new.csv", "--explain")
    first, second = csv.DictReader(io.StringIO(result.out))
    assert (first["ref"], first["income"], first["prediction"]) == ("007", "90.0", "refuse")
    assert float(first["probability_refuse"]) > 0.9
    assert "home = rent" in first["because"]
    assert (second["prediction"], second["rules"]) == ("accept", "0")
    assert "1 row with a category unseen in training: 'boat'" in result.err
    assert "'income' has 1 gap" in result.err


@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.parquet", "o.jsonl", "o.json", "o.csv.gz"])
def test_predict_writes_each_format(run, learned, loans, name):
    assert run("predict", "model.json", "loans.csv", "-o", name).code == 0
    assert ifthen.read(name).prediction.tolist() == loans.decision.tolist()


def test_predict_keeps_a_column_called_prediction(run, learned, loans):
    loans.assign(prediction="old").to_csv("new.csv", index=False)
    scored = pd.read_csv(io.StringIO(run("predict", "model.json", "new.csv").out))
    assert set(scored.prediction_input) == {"old"}
    assert scored.prediction.tolist() == loans.decision.tolist()


def test_text_stays_text_in_a_spreadsheet(run, learned, loans):
    notes = ["=1+1", "@SUM(A1)", "-2+3", "-2.5", "+", 'a "b",\nc']
    loans[:6].assign(**{"=note": notes}).to_csv("new.csv", index=False)
    guarded = pd.read_csv(io.StringIO(run("predict", "model.json", "new.csv").out))
    assert guarded["'=note"].tolist() == ["'=1+1", "'@SUM(A1)", "'-2+3", *notes[3:]]
    verbatim = run("predict", "model.json", "new.csv", "--verbatim").out
    assert pd.read_csv(io.StringIO(verbatim))["=note"].tolist() == notes


def test_text_stays_text_on_a_terminal(run, loans):
    loans.replace({"rent": "[red]\x1b[2J"}).to_csv("loans.csv", index=False)
    assert 'home = "[red]\\u001b[2J"' in run("learn", "loans.csv", "-t", "decision").out


def test_long_names_stay_inside_the_table(run, loans):
    renamed = loans.rename(columns={"income": "income " * 20}).replace({"refuse": "no " * 40})
    renamed.to_csv("loans.csv", index=False)
    result = run("learn", "loans.csv", "-t", "decision")
    assert (result.code, max(map(len, result.out.splitlines()))) == (0, 80)


def test_show_takes_a_model_without_statistics(run):
    ifthen.RuleSet.parse("base a: 1 if x > 1 then b: 2").save("model.json")
    assert "1  if x > 1 then b: +2" in run("show", "model.json").out


def test_evaluate(run, learned, loans):
    changed = loans.assign(decision=loans.decision.str.upper())
    changed.loc[:39, "decision"] = "MAYBE"
    changed.loc[40:59, "decision"] = None
    changed.to_csv("new.csv", index=False)
    result = json.loads(run("evaluate", "model.json", "new.csv", "--json").out)
    assert (result["rows"], result["accuracy"]) == (380, 340 / 380)
    assert sum(rule["covered"] for rule in result["rules"]) == 380
    assert "Skipped 20 rows with no value for 'decision'." in result["remarks"]
    assert "89.5%" in run("evaluate", "model.json", "new.csv").out


@pytest.fixture
def offers(run, loans):
    frame = loans.assign(offer=1000 * (loans.decision == "accept") + 50.5 * loans.noise)
    frame.drop(columns=["decision", "noise"]).to_csv("offers.csv", index=False)
    return frame


def test_a_number_is_learned_shown_predicted_and_evaluated(run, offers):
    learned = run("learn", "offers.csv", "-t", "offer", *QUICK_LCS, "-o", "model.json").out
    assert f"Predicting offer as a number, whose mean is {offers.offer.mean():.1f}." in learned
    for phrase in ("Held out: 5 folds", "RMSE", "always the mean", "R² is 0.", "important columns"):
        assert phrase in learned
    assert max(map(len, learned.splitlines())) <= 80
    assert learned.partition("\n")[2] in run("show", "model.json").out

    shown = json.loads(run("show", "model.json", "--json").out)
    assert (shown["task"], shown["held_out"]["against_baseline"]) == ("number", "better")
    assert shown["rules"][0]["weight"] == ifthen.load("model.json").model.rules[0].weight

    scored = pd.read_csv(io.StringIO(run("predict", "model.json", "offers.csv", "--explain").out))
    totals = [sum(map(float, str(shares).split())) for shares in scored.shares]
    assert totals == pytest.approx(scored.prediction.tolist(), abs=0.01)

    result = json.loads(run("evaluate", "model.json", "offers.csv", "--json").out)
    r2 = metrics.r2_score(offers.offer, scored.prediction)
    assert result["r2"] == pytest.approx(r2)
    assert f"R² is {r2:.3f}." in run("evaluate", "model.json", "offers.csv").out


def test_evaluate_takes_numbers_with_gaps_and_rules_by_hand(run):
    ifthen.RuleSet.parse("predict number y if x > 1 then 10 else 2").save("model.json")
    Path("new.csv").write_text("x,y\n0,1\n0,-9\n5,17\n5,\n")
    result = json.loads(run("evaluate", "model.json", "new.csv", "--missing", "-9", "--json").out)
    assert [result[name] for name in ("rows", "rmse", "mae", "baseline")] == [2, 5, 4, 8]
    assert "names a class" in run("evaluate", "model.json", "new.csv", "--positive", "1").err


@pytest.mark.parametrize(
    ("arguments", "task", "hint"),
    [
        ("-t decision", "class", None),
        ("-t noise", "number", None),
        ("-t age", "number", "--task class"),
        ("-t age --task class", "class", None),
        ("-t age --categorical age", "class", None),
        ("-t grade", "class", "--task number"),
        ("-t grade --task number", "number", None),
    ],
)
def test_the_task_follows_the_target(run, loans, arguments, task, hint):
    loans.assign(grade=loans.index % 5).to_csv("loans.csv", index=False)
    options = (*arguments.split(), *QUICK_LCS, "--no-estimate", "--no-rebalance", "--json")
    result = json.loads(run("learn", "loans.csv", *options).out)
    guesses = [remark for remark in result["remarks"] if "so it is predicted as" in remark]
    assert result["task"] == task
    assert [hint in guess for guess in guesses] == [True] * bool(hint)


def test_votes_show_their_outcome_and_weight(run, loans):
    rules = ifthen.RuleSet.parse(
        "predict class decision: accept, refuse, review combine vote "
        "if income <= 35 then refuse (90%; review 8%) weight 2.5 if age > 0 then accept else review"
    )
    model = rules.measured_on(loans, loans.decision).model
    record = replace(model.record, importances={"age": 0.25, "home": 0.0, "income": 0.75})
    ifthen.RuleSet(replace(model, record=record)).save("model.json")
    lines = [" ".join(line.split()) for line in run("show", "model.json").out.splitlines()]
    assert lines[lines.index("# Rule Weight Rows Precision") + 1 :][:3] == [
        f"1 if income <= 35 then refuse (90%) 2.5 {(loans.income <= 35).sum()} 100.0%",
        f"2 if age > 0 then accept 1 400 {(loans.decision == 'accept').mean():.1%}",
        "else review 0 -",
    ]
    assert "Most important columns: income (75.0%), age (25.0%)." in lines


def test_files_without_a_header(run, loans):
    loans.to_csv("bare.csv", index=False, header=False)
    loans.iloc[:, :-1].to_csv("inputs.csv", index=False, header=False)
    run("learn", "bare.csv", "--no-header", "--target", "x4", "-o", "model.json")
    for name in ("bare.csv", "inputs.csv"):
        scored = pd.read_csv(io.StringIO(run("predict", "model.json", name, "--no-header").out))
        assert scored.prediction.tolist() == loans.decision.tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("learn nowhere.csv -t decision", "nowhere.csv"),
        ("learn loans.csv", "--target"),
        ("learn loans.csv -t decison", "did you mean 'decision'"),
        ("learn loans.csv -t noise --with ripper", "--with scored --task number predicts a number"),
        ("learn loans.csv -t noise --with lcs --task class", "continuous"),
        ("learn loans.csv -t age --with ripper --task number", "RIPPER predicts only classes"),
        ("learn loans.csv -t age --with lcs --task numbr", "did you mean 'number'"),
        ("learn loans.csv -t home --with lcs --task number", "holds categories"),
        ("learn loans.csv -t noise --with lcs --positive 1", "names a class"),
        ("learn loans.csv -t decision --ignore age,hom", "did you mean 'home'"),
        ("learn loans.csv -t decision --with riper", "did you mean 'ripper'"),
        ("learn loans.csv -t decision --set penalti=1", "did you mean 'penalty'"),
        ("learn loans.csv -t decision --set max_conditions=many", "whole number"),
        ("learn loans.csv -t decision -o loans.csv", "would destroy an input"),
        ("learn loans.csv -t decision -o bad.csv", "exists and is not a model"),
        ("learn loans.csv -t decision --test loans.csv", "names the training file"),
        ("learn loans.csv -t decision -o no/model.json", "no folder"),
        ("predict loans.csv model.json", "not an ifthen model"),
        ("predict model.json bad.csv -o out.csv", "row 1 has 'lots'"),
        ("predict model.json loans.csv -o out.xlsx", "Cannot write a .xlsx"),
        ("evaluate model.json bad.csv", "no column 'decision'"),
        ("show nowhere.json", "No such file"),
    ],
)
def test_bad_input_gets_one_sentence_and_leaves_nothing(run, learned, arguments, message):
    Path("bad.csv").write_text("income,age,home\nlots,20,own\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(*arguments.split())
    assert (result.code, result.out) == (1, "")
    (line,) = result.err.splitlines()
    assert line.startswith("Error: ")
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
