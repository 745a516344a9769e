"""The page's content, and the table that notebooks show."""

import base64
import re
from pathlib import Path

import numpy as np
import pytest
from lxml import html

import ifthen
from ifthen import IfthenError, RuleSet

LIST = """predict class decision: accept, refuse
if income <= 35 then refuse
if home = rent and age <= 30 then refuse
else accept"""
BLOCKS = """predict labels: poor, young
choose among {}, {poor}
combine first
if income <= 30 then {poor} (90%) else {} (90%)
choose among {}, {young}
combine first
if age <= 30 then {young} else {}"""


def text_of(page, part="main"):
    return " ".join(" ".join(html.fromstring(page).xpath(f"//{part}//text()")).split())


def pictures_in(page):
    return [base64.b64decode(image).decode() for image in re.findall(r'base64,([^"]+)', page)]


@pytest.fixture
def no_pictures(monkeypatch):
    """Drawing takes most of the time."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


def test_classes_and_their_errors(loans):
    rules = RuleSet.parse(LIST)
    page = ifthen.report(rules, loans).html
    text, n_wrong = text_of(page), (rules.predict(loans) != loans.decision).sum()
    assert "predicts whether decision is accept or refuse" in text
    assert f"Accuracy {1 - n_wrong / 400:.1%}" in text
    assert f"Truly refuse, predicted accept {n_wrong} " in text
    assert f"1 income <= 35 refuse {(loans.income <= 35).sum()} " in text
    assert "no record of how they were made" in text
    assert len(pictures_in(page)) == 4


@pytest.mark.parametrize(
    ("rules", "answers", "expected"),
    [
        (
            "predict number combine vote if age > 40 then 50 weight 2 if age > 9 then 30 else 4",
            lambda loans: loans.age,
            [
                "has a vote",
                "50, weight 2",
                "RMSE",
                "Half of the predictions",
                "Predictions against",
            ],
        ),
        (
            BLOCKS,
            lambda loans: {"poor": loans.income <= 35, "young": loans.age <= 30},
            ["among {}, {poor}", "Hamming loss", "Wrongly given poor", "probabilities be trusted"],
        ),
        (
            "predict anomaly cut-off anomaly: 2 combine add base 0 if age > 65 then +3",
            lambda loans: loans.age > 60,
            ["scorecard", "False alarms 0.0%", "Outlier missed", "The anomaly scores"],
        ),
        (
            "predict anomaly cut-off anomaly: 2 combine add base 0 if age > 65 then +3",
            lambda loans: None,
            ["Alarm rate", "The alarm is raised for"],
        ),
        (
            "predict action: 0, 1 combine vote if age > 40 then 1: 0.9 else 0: 0.1, 1: 0",
            lambda loans: None,
            ["chooses the action 0 or 1"],
        ),
        ("predict class decision: accept, refuse else accept", lambda loans: None, ["no column"]),
    ],
    ids=["number", "labels", "outliers", "anomaly", "action", "no rules"],
)
def test_every_task(loans, no_pictures, rules, answers, expected):
    y = answers(loans)
    y = loans[[]].assign(**y) if isinstance(y, dict) else y
    text = text_of(ifthen.report(RuleSet.parse(rules), loans, y, examples=1).html)
    assert [phrase for phrase in expected if phrase not in text] == []


def test_it_says_whether_these_are_the_training_rows(loans, no_pictures):
    rules = ifthen.learn(loans, "decision", ifthen.RipperClassifier(), test=loans[:50])

    def notice(rules, table):
        return text_of(ifthen.report(rules, table).html, "p[contains(@class, 'notice')]")

    assert notice(rules, loans[::-1]).startswith("These are the training rows.")
    assert notice(rules, loans.assign(income=loans.income + 5)).startswith("These may be")
    assert notice(RuleSet.parse(str(rules)), loans).startswith("These may be")
    assert notice(rules, loans[:100]).startswith("This is not the training table")


def test_without_answers(loans, no_pictures):
    rules = ifthen.C45Classifier().fit(loans.drop(columns="decision"), loans.decision)
    with pytest.warns(ifthen.Remark, match="no true answers"):
        text = text_of(ifthen.report(rules, loans.drop(columns="decision")[:99]).html)
    assert "This table has no true answers." in text
    assert f"refuse {(rules.predict(loans[:99]) == 'refuse').sum()} " in text
    assert "Coverage Precision in training" in text
    assert "The rules as a tree" in text
    assert "Accuracy" not in text


@pytest.mark.filterwarnings("ignore::ifthen.Remark")
def test_rows_reach_the_page_only_on_request(loans):
    rules = RuleSet.parse(
        "predict number if income > 1000 and home != own then 9 if age > 30 then 2 else 1"
    )
    X, y = loans.copy(), np.ones(400)
    X.loc[7, ["income", "home"]], y[[2, 7]] = (123457, "Elm Street"), (np.nan, 7654)
    secrets = re.compile(r"123,?457|Elm Street|7,?654")
    page = ifthen.report(rules, X, y).html
    assert "Left out: 1 row without an answer" in page
    assert not secrets.search(re.sub(r'base64,[^"]+', "", page))
    for picture in pictures_in(page):
        assert not secrets.search(text_of(picture.encode(), "text"))
        assert picture.count("<use ") + picture.count("<path ") < 100
    shown = text_of(ifthen.report(rules, X, y, examples=1).html, "details")
    assert '8 123457 "Elm Street" 9 7,654' in shown


@pytest.mark.parametrize("is_apart", [True, False])
def test_the_outliers_class_can_be_named(loans, no_pictures, is_apart):
    rules = RuleSet.parse("predict anomaly cut-off anomaly: 2 combine add base 0 if age > 9 then 3")
    answers = {"y": loans.home} if is_apart else {"target": "home"}
    text = text_of(ifthen.report(rules, loans, positive="own", **answers).html)
    assert f"of {(loans.home == 'own').sum()} known outliers" in text


def test_the_command(run, loans, no_pictures):
    Path("rules.txt").write_text(LIST)
    loans.rename(columns={"decision": "outcome"}).to_csv("loans.csv", index=False)
    done = run("report", "rules.txt", "loans.csv", "-o", "r.html", "-t", "outcome", "--title", "Q3")
    assert (done.code, done.err) == (0, "Wrote r.html.\n")
    page = Path("r.html").read_text("utf-8")
    assert text_of(page, "header").startswith("Q3 The model rules.txt , tried on 400 rows")
    assert "Accuracy" in page
    assert "destroy an input" in run("report", "rules.txt", "loans.csv", "-o", "loans.csv").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"examples": -1}, "examples"),
        ({"target": "decison"}, "did you mean 'decision'"),
        ({"positive": "refuze"}, "did you mean 'refuse'"),
        ({"y": ["accept", "refuse"]}, "y has 2"),
        ({"y": [1], "target": "decision"}, "not as both"),
    ],
)
def test_bad_options(loans, options, message):
    with pytest.raises(IfthenError, match=message):
        ifthen.report(RuleSet.parse(LIST), loans, **options)


def test_a_notebook_shows_a_table(loans):
    rules = RuleSet.parse(LIST.replace("rent", '"<b>"')).measured_on(loans, loans.decision)
    rows = html.fromstring(rules._repr_html_()).xpath("//tr")
    header, first, second, _ = ([cell.text for cell in row] for row in rows)
    assert header == ["#", "If", "Then", "Rows", "Coverage", "Precision"]
    assert first[:4] == ["1", "income <= 35", "refuse", str((loans.income <= 35).sum())]
    assert second[1] == 'home = "<b>" and age <= 30'


def test_a_notebook_shortens_a_long_model():
    rules = RuleSet.parse(" ".join(f"if x = {n} then a" for n in range(100)) + " else b")
    text = text_of(rules._repr_html_(), "tbody")
    assert re.search(r"39 x = 38 a 61 rows left out; .* else b$", text)


def test_fallen_rules_are_named(no_pictures):
    X, y = {"x": [0, 1] * 50}, ["a", "b"] * 50
    rules = RuleSet.parse("if x > 0 then b else a").refit(X, y)
    assert "fallen since training: rule 1." in text_of(ifthen.report(rules, X, ["a"] * 100).html)
    assert "fallen since" not in text_of(ifthen.report(rules, X, y).html)


def test_one_row_does_not_give_its_number_away(no_pictures):
    rules = RuleSet.parse("predict number if x > 0 then 1000 else 0")
    page = text_of(ifthen.report(rules, {"x": [1]}, [1777.0]).html)
    assert "777" not in page
