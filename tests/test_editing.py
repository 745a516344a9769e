"""Rules as files that people edit, and dropping, adding and reordering them."""

from pathlib import Path

import pandas as pd
import pytest

import ifthen
from ifthen import IfthenError, Remark, RuleSet

RULES = """# Café rules
predict class decision: accept, refuse
if income <= 35 then refuse
if home = "rent" and age <= 40 then refuse
else accept
"""


@pytest.mark.parametrize(
    "content",
    [
        RULES.encode(),
        RULES.replace("\n", "\r\n").encode("utf-8-sig"),
        RULES.replace("\n", "\r").encode(),
        RULES.replace("\n", "\r\n").encode("utf-16"),
        RULES.replace('"rent"', "\u201crent\u201d").replace(" and", "\xa0and").encode(),
        RULES.replace('"rent"', "\u2018rent\u2019").encode(),
        RULES.replace('"rent"', "'rent'").encode(),
    ],
)
def test_text_opens_as_people_save_it(tmp_path, loans, content):
    (tmp_path / "rules").write_bytes(content)
    rules = ifthen.load(tmp_path / "rules")
    assert rules.predict(loans).tolist() == loans.decision.tolist()
    assert rules.lines == (3, 4)


def test_typography_inside_plain_quotes_is_kept():
    rules = RuleSet.parse('if a = "\u201cx\u201d \u2013 it\'s" and b > \u22122 then y else n')
    assert rules.predict({"a": ["\u201cx\u201d \u2013 it's", "x"], "b": [-1, -1]}).tolist() == [
        "y",
        "n",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RULES.encode("cp1252"), r"rules.txt is not in UTF-8 \(see line 1\)"),
        (RULES.replace("40 then", "40 thne").encode(), "rules.txt: Line 4: .*mean 'then'"),
        (RULES.replace("35 then refuse", "35 then refsue").encode(), "Line 3: .*mean 'refuse'"),
        (RULES.replace("35 then refuse", "35 then refuse weight 2").encode(), "Line 3: Only votes"),
        (f"{RULES}if age > 80 then refuse".encode(), "Line 6: .*one 'else' after them"),
        (b"a,b\n1,2\n", "not an ifthen model"),
    ],
)
def test_a_faulty_file_says_where(tmp_path, content, message):
    (tmp_path / "rules.txt").write_bytes(content)
    with pytest.raises(IfthenError, match=message):
        ifthen.load(tmp_path / "rules.txt")


def test_slips_show_when_rules_meet_data(loans):
    with pytest.raises(IfthenError, match=r"Rule 2 \(line 4\) tests 'aeg'.*mean 'age'"):
        RuleSet.parse(RULES.replace("age", "aeg")).predict(loans)
    with pytest.warns(Remark, match=r"Rule 2 \(line 4\) tests 'home' for 'rnet'.*mean 'rent'"):
        RuleSet.parse(RULES.replace("rent", "rnet")).predict(loans)


def test_learn_saves_text_that_commands_take(run, loans):
    loans.to_csv("loans.csv", index=False)
    run("learn", "loans.csv", "-t", "decision", "--with", "ripper", "--no-estimate", "-o", "r.txt")
    assert Path("r.txt").read_text("utf-8").startswith("predict class decision")
    assert run("predict", "r.txt", "loans.csv", "-o", "out.csv").code == 0
    assert pd.read_csv("out.csv").prediction.tolist() == loans.decision.tolist()


def test_drop_add_and_reorder_equal_the_text_written_that_way():
    a, b, c = "if x > 1 then p ", "if z = k then q ", "if x < 0 then p "
    rules = RuleSet.parse(a + b + c + "else q")

    def written(*parts):
        return str(RuleSet.parse("".join(parts)))

    assert str(rules.drop(1, 2)) == str(rules.drop([2, 1])) == written(c, "else q")
    assert str(rules.reorder(3, 2)) == written(c, b, a, "else q")
    assert str(rules.drop(2).add(b, before=1)) == written(b, a, c, "else q")
    assert str(rules.drop(2).add(b + "else p")) == written(a, c, b, "else p")
    assert str(rules) == written(a, b, c, "else q")
    for wrong in (0, 4, "1", 1.5):
        with pytest.raises(IfthenError, match="numbered from 1 to 3"):
            rules.drop(wrong)


def test_rules_keep_to_their_blocks():
    rules = RuleSet.parse(
        "predict labels: a, b choose among {}, {a} combine first if x > 1 then {a} else {} "
        "choose among {}, {b} combine first else {}"
    )
    with pytest.raises(IfthenError, match="a block from 1 to 2"):
        rules.add("if x > 5 then {b}")
    more = rules.add("if x > 5 then {b}", block=2).reorder(2)
    assert more.predict({"x": [0, 3, 9]}).tolist() == [[0, 0], [1, 0], [1, 1]]


def test_an_edit_keeps_nothing_stale(loans, tmp_path):
    rules = ifthen.learn(loans, "decision", ifthen.C45Classifier(), test=loans)
    assert rules.tree and rules.record.held_out and "covered" in rules.to_frame()
    for edited in (rules.drop(1), rules.reorder(2), rules.add("if Noise > 3 then refuse")):
        assert not (edited.tree or edited.record.held_out or edited.record.importances)
        assert "covered" not in edited.to_frame()
        edited.save(tmp_path / "edited.json")
        assert ifthen.load(tmp_path / "edited.json") == edited
    assert rules.drop(1).record.changes == ("dropped rule 1",)
    with pytest.raises(IfthenError, match=r"Line 2: .*'incme'; did you mean 'income'"):
        rules.add("\nif incme > 3 then refuse")
    with pytest.warns(Remark, match="'home' was never 'rnet'; did you mean 'rent'"):
        rules.add("if home = rnet then refuse")
    assert len(rules.add("column debt: number if debt > 3 then refuse")) == len(rules) + 1
