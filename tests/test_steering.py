"""Steering: each guarantee is checked on the model as it is printed."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ifthen
from ifthen import IfthenError, Remark, RuleSet, ScoredRulesClassifier, ScoredRulesRegressor

LCS = partial(ifthen.LCSClassifier, iterations=5000)
CLASSIFIERS = {
    "ripper": ifthen.RipperClassifier,
    "cn2": ifthen.CN2Classifier,
    "cn2 vote": partial(ifthen.CN2Classifier, ordered=False),
    "scored": ScoredRulesClassifier,
    "lcs": LCS,
}
EVERY = CLASSIFIERS | {"number": ScoredRulesRegressor, "lcs qrc": partial(LCS, compaction="qrc")}
classifiers = pytest.mark.parametrize("learner", CLASSIFIERS.values(), ids=CLASSIFIERS)
learners = pytest.mark.parametrize("learner", EVERY.values(), ids=EVERY)
quietly = pytest.mark.filterwarnings("ignore::ifthen.Remark")

# Every form of condition, with thresholds that no search would choose, and a rule without rows.
AWKWARD = """
if 2.25 <= p < 4.125 and s not in {a, b} then 1
if at least 2 of (q > 9.75, r = a, u is missing) and t != a then 2
if (q <= 0.5 or missing) and u in {a, c} then 0
if p = 7 and r is known and t = b then 1
if p > 1000 then 2
"""
BOTH = "if income <= 35 then refuse\nif home = rent and age <= 40 then refuse"


def conditions(rules):
    """As they are read back from the text."""
    text = rules if isinstance(rules, RuleSet) else f"{rules}\nelse ()"
    return [rule.conditions for rule in RuleSet.parse(str(text))]


def parted(loans):
    return loans.drop(columns="decision"), loans.decision


@quietly
@learners
@pytest.mark.parametrize("seed", range(3))
def test_fixed_rules_come_first_unchanged_and_within_the_limit(learner, seed, messy):
    X, y = messy(seed, gaps=0.05, n_rows=400)
    weights = np.random.default_rng(seed).integers(1, 2 + seed, len(y))
    free = learner(start=AWKWARD).fit(X, y, weights).rules_
    limited = learner(start=AWKWARD, max_rules=5 + seed).fit(X, y, weights).rules_
    assert conditions(free)[:5] == conditions(limited)[:5] == conditions(AWKWARD)
    assert len(limited) <= 5 + seed


@classifiers
def test_only_what_the_fixed_rules_lack_is_learned(learner, loans):
    X, y = parted(loans)
    model = learner(start="if income < 35.5 then refuse").fit(X, y)
    learned = [rule for rule in model.rules_[1:] if rule.prediction == "refuse"]
    assert model.score(X, y) > 0.97
    assert len(model.rules_) > 1
    assert all(len(rule.conditions) > 1 for rule in learned)


@pytest.mark.parametrize("learner", [ifthen.RipperClassifier, ifthen.CN2Classifier])
def test_a_fixed_rule_in_a_list_keeps_its_class(learner, loans):
    X, y = parted(loans)
    start = "if age > 90 then refuse\nif age > 60 then refuse"
    with pytest.warns(Remark, match=r"rule 2 \(if age > 60\).*favour accept"):
        model = learner(start=start).fit(X, y)
    assert {*model.predict(X.assign(age=65)), *model.predict(X.assign(age=95))} == {"refuse"}


@quietly
def test_a_fixed_rule_keeps_its_class_when_a_rare_one_is_rebalanced():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 10, (3000, 2)), columns=["a", "b"])
    frame["y"] = np.where(random.random(3000) < 0.3 * (frame.a > 7), "yes", "no")
    start = "if b = 0 and a = 0 then yes"
    rules = ifthen.learn(frame, "y", ifthen.RipperClassifier(start=start), estimate=False)
    assert rules.record.settings["class_weight"]
    assert rules[0].outcome["yes"] == 1


@classifiers
def test_rough_rules_are_refined(learner, loans):
    X, y = parted(loans)
    rough = "if income <= 45 and noise > -1 then refuse\nif age > 60 then refuse"
    model = learner(start=rough, refine=True).fit(X, y)
    assert model.score(X, y) > 0.97
    assert not set(conditions(rough)) & set(conditions(model.rules_))


@classifiers
def test_an_open_rule_that_no_search_would_find_is_kept(learner):
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (500, 9))).add_prefix("x")
    start = f"if at least 6 of ({', '.join(f'{name} > 0' for name in X)}) then 1"
    model = learner(start=start, refine=True).fit(X, 1 * (X.sum(axis=1) >= 6))
    assert conditions(start)[0] in conditions(model.rules_)


def test_open_rules_join_the_population_and_fixed_ones_outlast_a_batch(loans):
    X, y = parted(loans)
    seeded = LCS(start=BOTH, refine=True, iterations=1).fit(X, y).population_
    assert "age <= 40 and home = rent" in set(seeded["if"])
    model = LCS(start="if age > 68.5 then accept").fit(X[:200], y[:200])
    assert model.partial_fit(X[200:], y[200:]).rules_[0].conditions[0].low == 68.5


@classifiers
def test_dates_flags_codes_and_other_spellings_are_read_as_the_table_has_them(learner):
    days, ward = pd.date_range("2024-01-01", periods=90), pd.Categorical([1, 2, 3] * 30)
    X = pd.DataFrame({"seen on": days, "ward": ward, "vip": [True, False] * 45, "town": "Ely"})
    X.loc[::5, "town"] = "Rye"
    start = "if Seen_on >= 2024-02-01 and ward = 3 and vip = true and town = ely then true"
    y = (days >= "2024-02-01") & (ward == 3) & X.vip & (X.town == "Ely")
    first = learner(start=start).fit(X, y).rules_[0]
    assert first.statistics.covered == first.statistics.sums[1] == y.sum()


@quietly
@learners
@pytest.mark.parametrize("seed", range(4))
def test_bounds_hold_together(learner, seed, messy):
    X, y = messy(seed, gaps=0.05 * (seed % 2), n_rows=500)
    least, rows = [(0.1, 50), (60, 60), (0.2, 100), (35, 35)][seed]
    model = learner(min_coverage=least, not_equal=False, max_rule_length=3)
    if seed > 1:
        model.set_params(start=AWKWARD + "if p > 4.5 and u in {b, c} then 1", refine=True)
    if seed % 2 and "class_weight" in model.get_params():
        model.set_params(class_weight={0: 4})
    rules = RuleSet.parse(str(model.fit(X, y).rules_))
    assert len(rules) > 0
    assert min(rule.statistics.covered for rule in rules.measured_on(X, y)) >= rows
    assert max(rule.n_conditions for rule in rules) <= 3
    assert "!=" not in str(rules)
    assert "not in" not in str(rules)


@pytest.mark.parametrize("name", ["ripper", "cn2", "scored"])
def test_a_pattern_that_is_too_narrow_is_widened(name):
    X = pd.DataFrame({"x": np.arange(1000)})
    y = X.x.between(450, 529)
    model = CLASSIFIERS[name](min_coverage=100).fit(X, y)
    assert min(rule.statistics.covered for rule in model.rules_) >= 100
    assert model.score(X, y) > 0.95


@classifiers
def test_equality_rules_are_found_in_place_of_not_equal(learner):
    random = np.random.default_rng(0)
    colours = random.choice(["red", "green", "blue", "grey"], 600)
    X = pd.DataFrame({"colour": colours, "size": random.integers(0, 10, 600)})
    y = (X.colour != "grey") & (X["size"] > 4)
    model = learner(not_equal=False).fit(X, y)
    assert model.score(X, y) == 1
    assert not any(getattr(c, "negated", False) for rule in model.rules_ for c in rule.conditions)


@pytest.mark.parametrize("learner", [ScoredRulesClassifier, ScoredRulesRegressor])
@pytest.mark.parametrize("seed", range(8))
def test_predictions_are_monotone_on_any_rows(learner, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.uniform(-3, 3, (1500, 3)), columns=["a", "b", "c"])
    y = X.a + 2 * np.sin(3 * X.a) - X.b + X.b * X.c + random.normal(size=1500)
    is_number, X = learner is ScoredRulesRegressor, X.mask(random.random(X.shape) < 0.02 * seed)
    start = [None, "if a > 1 and c > 0 then 1\nif b > 0 and c > 2 then 1"][seed % 2]
    others = pd.DataFrame(random.uniform(-4, 4, (2000, 3)), columns=X.columns)

    def changes(**steering):
        model = learner(**steering).fit(X, y if is_number else 1 * (y > seed / 4 - 1))
        rules = RuleSet.parse(str(model.rules_))
        level = rules.predict if is_number else lambda rows: rules.predict_proba(rows)[:, 1]
        moved = others.assign(a=others.a + 0.4), others.assign(b=others.b - 0.4)
        return np.array([level(rows) - level(others) for rows in moved])

    steered = changes(monotone={"a": "up", "b": "down"}, start=start, refine=seed % 4 == 3)
    assert changes().min() < 0 <= steered.min()
    assert steered.max(axis=1).min() > 0


def test_monotone_speaks_of_the_second_class_and_silences_a_contrary_fixed_rule(loans):
    X, y = parted(loans)
    model = ScoredRulesClassifier(start=BOTH, monotone={"Income": "up"}).fit(X, y)
    assert [rule.outcome["refuse"] > 0 for rule in model.rules_[:2]] == [False, True]
    assert model.rules_[0].outcome == {"refuse": 0}


@quietly
@pytest.mark.parametrize("refine", [False, True])
@pytest.mark.parametrize("most", [19, 24])
def test_the_starting_rules_count_towards_max_conditions(refine, most, messy):
    model = ScoredRulesRegressor(start=AWKWARD, refine=refine, max_conditions=most, penalty=0.1)
    assert most - 4 <= model.fit(*messy(0, n_rows=2000)).rules_.n_conditions <= most


@classifiers
@pytest.mark.parametrize(
    ("steering", "message"),
    [
        ({"start": "if incme > 3 then accept"}, r"rule 1 \(if incme > 3\).*mean 'income'"),
        ({"start": f"{BOTH}\nif home = rnet then accept"}, r"rule 3 .*'rnet'.*mean 'rent'"),
        ({"start": "if age > 3 then acept"}, "mean 'accept'"),
        ({"start": "if home > 3 then accept"}, "'home' is a category"),
        ({"start": "if age > then"}, "starting rules. Line 1"),
        ({"start": BOTH, "ignore": ["age"]}, "'age' is left out"),
        ({"start": "if home != own then accept", "not_equal": False}, "not_equal forbids"),
        ({"start": BOTH, "max_rules": 1}, "take 2 rules"),
        ({"start": BOTH, "max_rule_length": 1}, "rule 2 .*max_rule_length"),
        ({"refine": True}, "needs rules to start from"),
        ({"min_coverage": 2.5}, "min_coverage must be"),
    ],
)
def test_mistakes_are_named(learner, steering, message, loans):
    with pytest.raises(IfthenError, match=message):
        learner(**steering).fit(*parted(loans))


@pytest.mark.parametrize(
    ("steering", "target", "message"),
    [
        ({"monotone": {"incme": "up"}}, "decision", "mean 'income'"),
        ({"monotone": {"home": "up"}}, "decision", "numbers or dates"),
        ({"monotone": {"age": "rising"}}, "decision", "monotone must be"),
        ({"monotone": {"age": "up"}}, "home", "two classes"),
        ({"monotone": {"age": "up"}, "start": "if 1 < age < 9 then refuse"}, "decision", "against"),
    ],
)
def test_impossible_trends_are_named(steering, target, message, loans):
    with pytest.raises(IfthenError, match=message):
        ScoredRulesClassifier(**steering).fit(loans.drop(columns=target), loans[target])


@classifiers
def test_every_fold_starts_from_the_rules_and_the_record_repeats_the_fit(learner):
    X = pd.DataFrame(np.random.default_rng(1).integers(0, 2, (120, 15))).add_prefix("x")
    frame = X.assign(y=np.where(X.sum(axis=1) >= 8, "yes", "no"))
    start = RuleSet.parse(f"if at least 8 of ({', '.join(f'{x} > 0' for x in X)}) then yes else no")
    rules = ifthen.learn(frame, "y", learner(start=start, min_coverage=0.3))
    assert rules.record.held_out.accuracy > 0.85
    again = learner(**json.loads(json.dumps(rules.record.settings))).fit(X, frame.y).rules_
    assert conditions(again) == conditions(rules)


def test_a_size_curve_begins_beyond_the_fixed_rules(loans):
    curve = ifthen.size_curve(loans, "decision", ScoredRulesClassifier(start=BOTH))
    assert min(curve) == 4


def test_the_command_line(run, loans, tmp_path):
    loans.to_csv("loans.csv", index=False)
    (tmp_path / "known.txt").write_text("if income < 30.5 then refuse")
    learn = partial(run, "learn", "loans.csv", "-t", "decision", "--no-estimate")
    bounds = "--set", "not_equal=false", "--set", "min_coverage=50", "--monotone", "age=down"
    assert "if income < 30.5" in learn("--start", "known.txt", *bounds, "-o", "first.json").out
    settings = ifthen.load("first.json").record.settings
    assert (settings["not_equal"], settings["min_coverage"]) == (False, 50)
    assert settings["monotone"] == {"age": "down"}
    assert "if income < 30.5" in learn("--start", "first.json", "--with", "ripper").out
    refined = learn("--start", "known.txt", "--refine", "--with", "ripper")
    assert (refined.code, "30.5" in refined.out) == (0, False)
    assert "--start needs" in learn("--start", "known.txt", "--with", "c45").err
    assert "COLUMN=up" in learn("--monotone", "age").err
    assert learn("--start", "first.json", "-o", "first.json").code == 1


@pytest.mark.parametrize(("positive", "way"), [("bad", "up"), ("good", "down")])
def test_monotone_on_the_command_line_follows_the_positive_class(run, positive, way):
    rows = (f"{x},{'bad' if x > 30 else 'good'}" for x in list(range(20, 40)) * 5)
    Path("a.csv").write_text("\n".join(["months,risk", *rows]))
    options = "--target", "risk", "--positive", positive, "--monotone", f"months={way}"
    run("learn", "a.csv", *options, "--no-estimate", "-o", "m.json")
    assert ifthen.load("m.json").predict({"months": [20, 39]}).tolist() == ["good", "bad"]
