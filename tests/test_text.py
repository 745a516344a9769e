"""Rules written by hand."""

import pandas as pd
import pytest

from ifthen import IfthenError, RuleSet


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("x <= 7 AND x > 2 and x > 3", "3 < x <= 7"),
        ("7 >= x > 3", "3 < x <= 7"),
        ("x ≥ 3 and x > 3", "x > 3"),
        ("x >= 3 and x <= 3", "x = 3"),
        ("x is known and (x > 3 or missing)", "x > 3"),
        ("(x > 3 or missing) and (x < 2 or missing)", "x is missing"),
        ("c != a and c ≠ b", "c not in {a, b}"),
        ("c <> a and d is not missing", "c != a and d is known"),
        ("c in {a, b} and c != a", "c = b"),
        ("zone in {3, 4}", 'zone in {"3", "4"}'),
        ("smoker == TRUE", "smoker = true"),
        ("day >= 2024-02-29T08:30", "day >= 2024-02-29T08:30:00"),
    ],
)
def test_conditions_are_merged_and_printed_plainly(written, printed):
    assert str(RuleSet.parse(f"IF {written} THEN yes ELSE no")[0]) == f"if {printed} then yes"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rules"),
        ("if x > 1 then a\nif x >> 2 then b\nelse c", "Line 2: cannot make sense of '> 2"),
        ("if x > 1 then", "end too early"),
        ("if x > 1 then a", "need an 'else'"),
        ("\nif x > 3 and x < 2 then a else b", "Line 2: No value of 'x'"),
        ("if x > 1 then a\nif x = oak then a else b", "Line 2: 'x' is a number above"),
        ("if x > oak then a else b", "needs a number or a date"),
        ("if x > 1e999 then a else b", "finite"),
        ("if d > 2024-13-01 then a else b", "Line 1: month must be"),
        ("predict class: a, b\nif x > 1 then c else b", "Line 2: 'c' is not among 'a', 'b'"),
        ("if x > 1 then a (120%) else b", "add up to 100"),
        ("if x > 1 then a (20%) else b", "says a, but its percentages decide b"),
        ("if at least 3 of (x > 1, y > 1) then a else b", "At least 3 of 2"),
        ("if x > 1 then a weight 2 else b", "Only votes have weights"),
        ("predict number if x > 1 then a else 2", "one number"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(IfthenError, match=message):
        RuleSet.parse(text)


def test_unlisted_classes_share_the_rest():
    rules = RuleSet.parse("predict class: a, b, c, d  else b (70%; d 20%)")
    assert rules.predict_proba({"x": [0]}).tolist() == [[0.05, 0.7, 0.05, 0.2]]


def test_declared_spellings_apply_to_new_rows():
    rules = RuleSet.parse(
        'column x: number, decimal ",", missing "-1"  column d: date, day first '
        "if x is missing then gap  if x > 1000 and d < 2024-02-01 then yes  else no"
    )
    frame = pd.DataFrame({"x": ["1.234", "-1"], "d": ["05/01/2024"] * 2})
    assert RuleSet.parse(str(rules)).predict(frame).tolist() == ["yes", "gap"]


def test_a_misspelt_column_is_named_with_the_nearest():
    rules = RuleSet.parse("if wieght > 3 then a else b")
    with pytest.raises(IfthenError, match=r"'wieght'.*'weight'"):
        rules.predict({"weight": [1], "height": [2]})


def test_long_rules_wrap_and_hidden_characters_show():
    values = ", ".join(f'"value, {i}"' for i in range(30))
    text = str(RuleSet.parse(f'if "\\u001b[2J" in {{{values}}} and y > 1 then a else b'))
    assert max(map(len, text.splitlines())) <= 80
    assert "\x1b" not in text
    assert RuleSet.parse(text).n_conditions == 31
