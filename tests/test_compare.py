"""`compare` and `resample`: several models on the same folds."""

import json
import os
import time

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score, r2_score

import ifthen
from ifthen import IfthenError, IREPClassifier, RuleSet, progress
from ifthen.data.sources import source_of
from ifthen.evaluation.comparing import running, yardsticks
from ifthen.evaluation.comparing.standings import BASELINE, CEILING, standings
from ifthen.evaluation.recurrence import recurring_rules
from ifthen.evaluation.trial import Guesses, trial_of

pytestmark = pytest.mark.filterwarnings("ignore::ifthen.Remark")


def misbehaving(act):
    """A class that is not importable travels to a worker whole."""

    class Misbehaving(IREPClassifier):
        def fit(self, X, y):
            act()

    return Misbehaving()


def test_the_others_survive_a_bad_learner_and_jobs_change_nothing(loans):
    good = {"irep": "irep", "one": IREPClassifier(max_rules=1)}
    bad = {
        "raises": misbehaving(lambda: 1 / 0),
        "dies": misbehaving(lambda: os._exit(1)),
        "hangs": misbehaving(lambda: time.sleep(600)),
    }
    mixed = ifthen.compare(
        loans, "decision", good | bad, time_limit=3, folds=2, n_jobs=2
    ).to_frame()
    assert mixed.status[list(bad)].tolist() == ["failed", "failed", "too slow"]
    assert "ZeroDivisionError" in mixed.note["raises"] and mixed.accuracy[list(bad)].isna().all()

    def interrupt(activity):
        if activity.endswith("now hangs"):
            raise KeyboardInterrupt

    with progress.listening(interrupt):
        cut = ifthen.compare(loans, "decision", good | {"hangs": bad["hangs"]}, folds=2, n_jobs=1)
    assert cut.interrupted and cut.to_frame().status["hangs"] == "interrupted"
    done = [
        table.drop(columns="seconds").query("status == 'done'") for table in (mixed, cut.to_frame())
    ]
    pd.testing.assert_frame_equal(*done)
    assert list(done[0].index) == ["irep", "one", CEILING, BASELINE]

    predicted = ifthen.resample(loans, "decision", good["one"], folds=2, repeats=1).predictions
    for name, measure in {
        "accuracy": accuracy_score,
        "balanced_accuracy": balanced_accuracy_score,
    }.items():
        assert mixed[name]["one"] == pytest.approx(
            measure(loans.decision, list(predicted.prediction))
        )
    assert mixed.rules["one"] == 1 and mixed.accuracy[CEILING] > 0.95
    assert mixed.accuracy[BASELINE] == loans.decision.value_counts(normalize=True).max()


def test_what_is_best_and_what_is_noise():
    truth = np.arange(1000) % 2
    trial = trial_of(source_of(pd.DataFrame({"x": np.arange(1000) % 7, "y": truth})), "y", {})

    def run(wrong, size):
        said = np.where(np.isin(np.arange(1000), wrong), 1 - truth, truth)
        guesses = (Guesses(said[s.test], np.eye(2)[said[s.test]]) for s in trial.plan.splits)
        return running.Run("done", tuple(running.Fold(own, 1, size, 0.0) for own in guesses))

    runs = {"top": run(range(100), 50), "near": run(range(50, 155), 10)}
    runs |= {"beaten": run(range(50, 156), 10), "far": run(range(300), 2)}
    table = standings(trial, runs | {"useless": run(range(600), 1), BASELINE: run(range(500), 0)})
    assert list(table.index[table.best]) == ["top", "near", "far"]
    assert list(table.index[table.within_noise]) == ["top", "near", "beaten"]
    assert table.behind["far"] == pytest.approx(0.2)


@pytest.mark.parametrize("target", ["offer", ["rich", "young"]])
def test_figures_for_a_number_and_for_labels(loans, target):
    extra = {
        "offer": loans.income + 9 * loans.noise,
        "rich": loans.noise > 1,
        "young": loans.age < 30,
    }
    names = np.ravel(target).tolist()
    frame = loans.drop(columns="noise").assign(
        empty=np.nan, **{name: extra[name] for name in names}
    )
    trial = trial_of(source_of(frame), target, {"folds": 2, "keep": "empty"})
    runs = {BASELINE: yardsticks.baseline, CEILING: yardsticks.ceiling}
    runs = {name: running.run(trial, learner, np.inf) for name, learner in runs.items()}
    table = standings(trial, runs)
    actual = frame[target].iloc[np.concatenate([split.test for split in trial.plan.splits])]
    said = np.concatenate([fold.guesses.predicted for fold in runs[CEILING].folds])
    if target == "offer":
        assert table.r2[CEILING] == pytest.approx(r2_score(actual, said))
        assert table.r2[BASELINE] <= 0 and table.r2[CEILING] > 0.7
    else:
        assert table.micro_f1[CEILING] == pytest.approx(f1_score(actual, said, average="micro"))
        assert table.hamming_loss[BASELINE] == pytest.approx(actual.to_numpy().mean())


def test_compiling_is_not_on_the_clock():
    watch = running._Stopwatch(iter([0, 2, 12, 15]).__next__)
    watch.on_start(None), watch.on_start(None), watch.on_end(None)
    assert watch.read() == 2
    watch.on_end(None)
    assert watch.read() == 5


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"learners": "riper"}, "did you mean 'ripper'"),
        ({"learners": [ifthen.LCSRegressor()]}, "does not predict a class"),
        ({"learners": []}, "at least one"),
        ({"time_limit": 0}, "above 0"),
        ({"folds": 1}, "folds"),
        ({"time": "age", "repeats": 2}, "no folds or repeats"),
        ({"gruop": "age"}, "did you mean 'group'"),
    ],
)
def test_mistakes_are_named_before_any_work(loans, arguments, problem):
    with pytest.raises(IfthenError, match=problem):
        ifthen.compare(loans, "decision", **arguments)


def test_the_command(run, loans):
    loans.to_csv("loans.csv", index=False)
    options = "--with", "irep", "--group", "age", "--folds", 2, "--jobs", 1
    result = run("compare", "loans.csv", "-t", "decision", *options)
    assert result.code == 0 and "2 folds that keep each 'age' together" in result.out
    assert "*~ irep" in result.out and "boosted trees" in result.out


def test_rules_that_differ_a_little_count_as_one():
    header = "predict class y: no, yes "
    texts = [
        "if x > 50 and c = u then yes",
        "if c != v and x >= 54 then yes (70%)",
        "if x > 60 and c = u then yes",
        "if x > 50 and c = u then no",
        "if x <= 50 and c = u then yes if x > 45 and c = u then yes",
    ]
    models = [RuleSet.parse(f"{header}{text} else no") for text in texts]
    table = models[0]._table(pd.DataFrame({"x": range(100), "c": ["u", "v"] * 50}))
    found = recurring_rules(models[0].model, [rules.model for rules in models[1:]], table, 0.05)
    assert found.share.tolist() == [0.5, 0.25, 0.25, 0.25]
    assert found.rule.fillna(0).tolist() == [1, 0, 0, 0]


def test_out_of_fold_predictions_do_not_know_their_own_rows():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(120, 4)), range(500, 620), list("abcd"))
    frame["y"] = random.choice(["u", "v"], 120)
    frame.loc[503, "y"] = None
    learner = ifthen.CN2Classifier()
    result = ifthen.resample(frame, "y", learner, repeats=3)
    held_out = result.predictions.prediction
    assert held_out.index[held_out.isna()].tolist() == [503]
    assert (held_out == frame.y).mean() < 0.65 < (result.model.predict(frame) == frame.y).mean()
    assert result.rules.share.median() < 0.2


def test_resampling_labels_and_a_number(loans):
    frame = loans.assign(old=loans.age > 40, rich=loans.income > 70)
    learner = ifthen.multilabel.BinaryRelevance(IREPClassifier())
    result = ifthen.resample(frame, ["old", "rich"], learner, folds=3, repeats=2)
    assert (result.predictions.prediction_rich == frame.rich).mean() > 0.98
    final = result.rules.dropna()
    assert [words.split()[-1] for words in final.outcome] == ["{old}", "{rich}"]
    assert (final.share == 1).all()
    frame = loans.assign(offer=50 * frame.rich + loans.noise)
    result = ifthen.resample(frame, "offer", ignore="noise", folds=3, repeats=2)
    assert r2_score(frame.offer, result.predictions.prediction) > 0.9
    assert (result.rules["if"][0], result.rules.share[0]) == ("income > 70", 1)


def test_resample_as_a_command(run, loans):
    loans.to_csv("loans.csv", index=False)
    options = "-t", "decision", "--with", "ripper", "--repeats", 1
    result = json.loads(run("resample", "loans.csv", *options, "--json", "-o", "out.csv").out)
    shares = {column["column"]: column["share"] for column in result["columns"]}
    assert shares["income"] == 1 and shares["noise"] < 0.5
    written = pd.read_csv("out.csv")
    assert (written.prediction == loans.decision).mean() > 0.95
    assert np.allclose(written.probability_accept + written.probability_refuse, 1)
    later = run("resample", "loans.csv", *options[:4], "--time", "noise", "-o", "later.csv")
    assert "income" in later.out
    predicted = pd.read_csv("later.csv").prediction.notna()
    assert predicted.equals(loans.noise >= loans.noise.sort_values().iloc[200])
