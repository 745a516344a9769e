"""The plots show the figures that they claim to, and names stay text."""

import io
import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from sklearn.metrics import average_precision_score

import ifthen
from ifthen import IfthenError, RuleSet, plots

LIST = """predict class decision: accept, refuse
if income <= 35 then refuse (90%)
if home = rent and age <= 30 then refuse (70%)
else accept (80%)"""


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="module")
def system():
    X, y = ifthen.datasets.make_multiplexer(6, 400)
    return ifthen.LCSClassifier(iterations=20_000, random_state=0).fit(X, y)


def texts(ax):
    return [text.get_text() for text in ax.findobj(Text)]


def test_a_new_figure_leaves_the_settings_alone(loans):
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    before = dict(matplotlib.rcParams)
    ax = plots.calibration(RuleSet.parse(LIST), loans, loans.decision)
    assert pyplot.get_fignums() == [ax.figure.number]
    pyplot.close(ax.figure)
    assert dict(matplotlib.rcParams) == before


def test_precision_and_recall(loans, ax):
    rules, refused = RuleSet.parse(LIST), loans.decision == "refuse"
    assert plots.precision_recall(rules, loans, loans.decision, positive="refuse", ax=ax) is ax
    recall, precision = ax.lines[0].get_data()
    expected = average_precision_score(refused, rules.predict_proba(loans)[:, 1])
    assert np.diff(recall) @ precision[1:] == pytest.approx(expected)
    found = (rules.predict(loans) == "refuse")[refused].mean()
    assert ax.lines[1].get_xydata().tolist() == [[found, 1]]


def test_calibration(loans, ax):
    rules = RuleSet.parse(LIST)
    plots.calibration(rules, loans, loans.decision, positive="refuse", ax=ax)
    expected = (loans.decision == "refuse").groupby(rules.predict_proba(loans)[:, 1]).mean()
    assert ax.lines[1].get_xydata() == pytest.approx(expected.reset_index().to_numpy())


def test_coverage_and_precision(loans, ax):
    rules = RuleSet.parse(LIST.replace("30", "50"))
    plots.coverage_and_precision(rules, loans, loans.decision, ax=ax)
    expected = rules.evaluate(loans, loans.decision)[["coverage", "precision"]][:2]
    assert np.array(ax.collections[0].get_offsets()) == pytest.approx(expected.to_numpy())
    assert {"1", "2", "For refuse"} <= set(texts(ax))


@pytest.mark.parametrize("columns", [["age", "home"], ["income", "age"]])
def test_a_box_holds_the_points_that_meet_its_rule(loans, ax, columns):
    rules = RuleSet.parse("if 30 <= age < 50 and home != own and income > 60 then a else b")
    plots.boxes(rules, loans, columns=columns, ax=ax)
    meets = {
        "age": loans.age.between(30, 49),
        "home": loans.home != "own",
        "income": loans.income > 60,
    }
    (box,) = ax.patches
    inside = box.get_bbox().count_contains(np.array(ax.collections[0].get_offsets()))
    assert inside == (meets[columns[0]] & meets[columns[1]]).sum()
    assert box.get_linestyle() == "--"


def test_boxes_over_dates_without_rows(ax):
    plots.boxes(
        RuleSet.parse("predict number if day > 2024-03-01 and paid = true then 5 else 1"), ax=ax
    )
    assert not ax.collections
    assert {"2024-03-01", "true", "false", "Higher"} <= set(texts(ax))


def test_accuracy_against_size(loans, ax):
    curve = ifthen.size_curve(loans, "decision", sizes=[1, 3], test=loans[:50])
    plots.accuracy_against_size(curve, ax=ax)
    expected = curve.to_frame()[["conditions", "accuracy"]].to_numpy()
    assert ax.lines[0].get_xydata() == pytest.approx(expected)


def test_a_comparison_with_a_ceiling_and_a_failure(ax):
    frame = pd.DataFrame(
        {
            "accuracy": [0.9, 0.8, np.nan, 0.5, 0.95],
            "conditions": [5, 20, np.nan, 0, np.nan],
            "best": [True, False, False, False, False],
        },
        ["good", "poor", "failed", "baseline", "boosted trees"],
    )
    plots.accuracy_against_size(frame, ax=ax)
    best, others = (np.array(each.get_offsets()).tolist() for each in ax.collections)
    assert (best, others) == ([[5, 0.9]], [[20, 0.8], [0, 0.5]])
    assert list(ax.lines[-1].get_ydata()) == [0.95, 0.95]
    assert set(frame.index) - set(texts(ax)) == {"failed"}


def test_a_classifier_system(system):
    curve, heat, groups = Figure().subplots(3)
    plots.learning_curve(system, ax=curve)
    assert list(curve.lines[0].get_ydata()) == list(system.history_.score)

    plots.feature_heat_map(system, ax=heat)
    names, cells = [t.get_text() for t in heat.get_xticklabels()], heat.images[0].get_array()
    for first, second, share in system.cooccurrence_.itertuples(index=False):
        assert cells[names.index(second), names.index(first)] == pytest.approx(share)

    plots.subgroups(system, 2, ax=groups)
    expected = [f"Group {at}\n{len(g.rows)} rows" for at, g in enumerate(system.subgroups(2), 1)]
    assert [label.get_text() for label in groups.get_yticklabels()] == expected


def test_an_agents_episodes(ax):
    agent = ifthen.XCSAgent(random_state=0).learn(ifthen.environments.Maze(), steps=500)
    plots.learning_curve(agent, measure="steps", ax=ax)
    assert list(ax.lines[0].get_ydata()) == list(agent.history_.steps)


def test_a_tree_lists_the_tests_of_an_m_of_n_node(ax):
    X = pd.DataFrame(np.random.default_rng(0).random((300, 3)) < 0.5, columns=list("abc"))
    trepan = ifthen.TrepanClassifier(lambda rows: rows.sum(axis=1) > 1, min_sample=300).fit(X)
    plots.tree(trepan, ax=ax)
    (node,) = (text for text in texts(ax) if text.startswith("at least 2 of these 3:"))
    assert node.count("•") == 3


def test_a_large_tree_is_folded_without_losing_leaves(messy, ax):
    rules = ifthen.C45Classifier().fit(*messy(0)).rules_
    plots.tree(rules, max_nodes=8, ax=ax)
    folded = [int(text.split()[1]) for text in texts(ax) if text.startswith("…")]
    shown = [text for text in texts(ax) if text.split(". ")[0].isdigit() and ". " in text]
    assert folded
    assert sum(folded) + len(shown) == rules.tree.n_leaves


@pytest.mark.parametrize("plot", [plots.boxes, plots.calibration, plots.coverage_and_precision])
def test_names_stay_text(ax, plot):
    name = r"_a$\b$_c"
    X = pd.DataFrame({name: np.arange(40), "kind": [name, "x"] * 20})
    y = np.where((X[name] > 9) & (X.kind == name), name, "other")
    plot(ifthen.RipperClassifier(random_state=0).fit(X, y), X, y, ax=ax)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(image := io.StringIO(), format="svg")
    assert f"{name}</text>" in image.getvalue()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rules: plots.tree(rules), "did not come from a tree"),
        (lambda rules: plots.coverage_and_precision(rules), "give X and y"),
        (lambda rules: plots.boxes(rules, columns=["age", "incme"]), "did you mean 'income'"),
        (lambda rules: plots.boxes(rules, columns="age"), "two different columns"),
        (lambda rules: plots.learning_curve(rules), "fitted classifier system"),
        (lambda rules: plots.subgroups(ifthen.LCSClassifier()), "fitted LCSClassifier"),
        (lambda rules: plots.accuracy_against_size(rules), "size_curve"),
        (lambda rules: plots.boxes("rules"), "Expected a rule set"),
    ],
)
def test_the_wrong_input(call, message):
    with pytest.raises(IfthenError, match=message):
        call(RuleSet.parse(LIST))


def test_without_the_extra():
    code = """
import sys
sys.modules["matplotlib"] = sys.modules["jinja2"] = None
import ifthen
print(ifthen.RuleSet.parse("if a > 1 then b else c")._repr_html_())
for name in "plots", "report":
    try:
        getattr(ifthen, name)
    except ImportError as error:
        print(error)
"""
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "a &gt; 1" in out
    assert out.count("pip install '.[report]'") == 2
