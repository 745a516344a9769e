import json
import os
from pathlib import Path

import numpy as np
import pytest

import ifthen
from ifthen import IfthenError, RuleSet

# Learned from generated rows. Neither these files nor their answers may ever be made anew.
MODELS = Path(__file__).parent / "models"


@pytest.fixture
def saved(loans, tmp_path):
    rules = ifthen.learn(loans, "decision", positive="refuse")
    rules.save(tmp_path / "model.json")
    return rules, tmp_path / "model.json"


def test_a_saved_model_opens_whole(saved):
    rules, path = saved
    assert ifthen.load(path) == rules
    assert (rules.record.learner, rules.record.seed) == ("ScoredRulesClassifier", 0)


def test_a_file_of_format_1_opens_whole(tmp_path):
    path = MODELS / "format-1.json"
    rules = ifthen.load(path)
    rows = {"income": [20, 90, 90], "age": [50, 20, 20], "home": ["own", "rent", "own"]}
    assert rules.predict(rows).tolist() == ["refuse", "refuse", "accept"]
    rules.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(path.read_text())


@pytest.mark.filterwarnings("ignore::ifthen.Remark")
@pytest.mark.parametrize("path", sorted(MODELS.glob("*.json")), ids=lambda path: path.stem)
def test_a_kept_model_of_each_kind_predicts_as_it_did(path, tmp_path):
    lines = map(json.loads, (MODELS / "answers.jsonl").read_text().splitlines())
    answers = {line["method"]: line["answers"] for line in lines if line["model"] == path.stem}
    assert "predict" in answers
    kept = ifthen.load(path)
    kept.save(tmp_path / "again.json")
    assert ifthen.load(tmp_path / "again.json") == kept
    for rules in (kept, RuleSet.parse(str(kept))):
        for method, expected in answers.items():
            found = getattr(rules, method)(ifthen.read(MODELS / "rows.csv"))
            if found.dtype.kind == "f":
                np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8)
            else:
                assert found.tolist() == expected


def test_a_newer_format_is_refused_before_it_is_read(tmp_path):
    path = tmp_path / "model.json"
    path.write_text('{"format": "ifthen", "format_version": 99, "model": {"novel": 1}}')
    with pytest.raises(IfthenError, match="newer ifthen"):
        ifthen.load(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: "[]",
        lambda text: '{"a": 1}',
        lambda text: '{"a":' * 100_000,
        lambda text: text.replace('"high_closed"', '"high_shut"'),
        lambda text: text.replace('"column": "income"', '"column": "wage"'),
        lambda text: text.replace('"outcome": [', '"outcome": [0.5,'),
        lambda text: text.replace('"kind": "number"', '"kind": "category"'),
    ],
)
def test_a_damaged_file_is_refused(saved, damage):
    _, path = saved
    path.write_text(damage(path.read_text()))
    with pytest.raises(IfthenError, match=r"model\.json is .*not an ifthen model"):
        ifthen.load(path)


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    rules, path = saved

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(IfthenError, match="No space left"):
        RuleSet.parse("else a").save(path)
    assert ifthen.load(path) == rules
    assert list(path.parent.iterdir()) == [path]


def test_saving_keeps_permissions_and_links(saved):
    _, path = saved
    path.chmod(0o600)
    link = path.with_name("link.json")
    link.symlink_to(path)
    RuleSet.parse("else a").save(link)
    assert link.is_symlink()
    assert (len(ifthen.load(path)), path.stat().st_mode & 0o777) == (0, 0o600)


def test_values_of_untested_columns_are_not_stored(loans, tmp_path):
    frame = loans.assign(diagnosis="private matter")
    ifthen.learn(frame, "decision", estimate=False).save(tmp_path / "model.json")
    assert "private" not in (tmp_path / "model.json").read_text()
