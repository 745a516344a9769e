"""What each column is taken to hold."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifthen
from ifthen import IfthenError, Remark, RipperClassifier
from ifthen.data.sources import source_of
from ifthen.data.typist import Typist


@pytest.fixture
def read(tmp_path):
    def from_columns(columns, **options):
        pd.DataFrame(columns).assign(tag="t").to_csv(tmp_path / "table.csv", index=False)
        return ifthen.read(tmp_path / "table.csv", header=True, **options)

    return from_columns


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1", " 2.5 ", "1e3", "-.5", "+4"], [1, 2.5, 1000, -0.5, 4]),
        (["3,5", "1.234,5", "1.000"], [3.5, 1234.5, 1000]),
        (["1,234.5", "12,34,567", "1,000"], [1234.5, 1234567, 1000]),
        (["1\u00a0234,5", "1'000"], [1234.5, 1000]),
        (["$2.39 ", "-$1", "($3)", "4 $"], [2.39, -1, -3, 4]),
        (["12%", "0.7 %"], [0.12, 0.007]),
        (["\u22125", "\uff11\uff12", "7-"], [-5, 12, -7]),
        (["1", "", " ", "NA", "n/a", "?", "-", "NULL", "#DIV/0!"], [1, *[np.nan] * 8]),
        (["1.234", "2.345"], [1.234, 2.345]),
    ],
)
def test_numbers(read, cells, numbers):
    np.testing.assert_array_equal(read({"x": cells}).x, numbers)


@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_amounts_read_back_in_any_locale(cents, marks):
    cells = [f"{n / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    _, values = Typist(source_of({"x": cells})).infer(0)
    assert values.tolist() == [n / 100 for n in cents]


@pytest.mark.parametrize(
    "layout",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%d %B %Y"),
        *("%B %d, %Y", "%a, %d %b %Y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%d/%m/%Y %H:%M"),
    ],
)
def test_dates(read, layout):
    days = [dt.datetime(1999, 12, 31), *(dt.datetime(2024, month, 3) for month in range(1, 13))]
    assert read({"x": [day.strftime(layout) for day in days]}).x.tolist() == days


def test_times_with_a_zone_become_utc(read):
    with pytest.warns(Remark, match="UTC"):
        assert read({"x": ["2024-01-01T01:30:00+02:00"]}).x[0] == dt.datetime(2023, 12, 31, 23, 30)


@pytest.mark.parametrize(
    ("cell", "message", "options", "hint", "value"),
    [
        ("1,234", r"1234 \(decimal='\.'\) or 1\.234", {"decimal": ","}, "3,5", 1.234),
        (
            "01/02/2024",
            "2024-02-01 .* or 2024-01-02",
            {"date_order": "mdy"},
            "12/31/2024",
            "2024-01-02",
        ),
    ],
)
def test_an_ambiguous_cell_takes_an_option_or_a_hint(read, cell, message, options, hint, value):
    expected = pd.Timestamp(value) if isinstance(value, str) else value
    with pytest.raises(IfthenError, match=message):
        read({"x": [cell]})
    assert read({"x": [cell]}, **options).x[0] == expected
    assert read({"x": [cell], "other": [hint]}).x[0] == expected


@pytest.mark.parametrize(
    "cells",
    [["NA", "EU", "None", "?"], ["1", "2", "3+"], ["$1", "€2"], ["AA", "Aa", "aa"], ["yes", "no"]],
)
def test_text_stays_text(read, cells):
    assert read({"x": cells}).x.tolist() == cells


def test_codes_keep_their_zeros(read):
    with pytest.warns(Remark, match="leading zeros"):
        assert read({"x": ["007", "12"]}).x.tolist() == ["007", "12"]
    assert read({"x": ["007", "12"]}, numeric="x").x.tolist() == [7, 12]


def test_spellings_of_a_category_are_one(read):
    cells = ["Café", "Café", "cafe\u0301 ", "CAFÉ.", "tea"]
    with pytest.warns(Remark, match="count as one"):
        assert read({"x": cells}).x.tolist() == ["Café"] * 4 + ["tea"]
    assert read({"x": ["a", "A"]}, categorical="x").x.tolist() == ["a", "A"]


def test_booleans(read):
    assert read({"x": ["TRUE", "false", "NA"]}).x.tolist() == [True, False, pd.NA]


def test_a_stray_word_among_numbers_is_named(read):
    cells = [*map(str, range(30)), "twelve"]
    with pytest.raises(IfthenError, match=r"row 31 has 'twelve'.*missing='twelve'"):
        read({"x": cells})
    assert read({"x": cells}, missing="twelve").x.isna().sum() == 1


def test_gap_codes_match_by_value_and_by_column(read):
    frame = read(
        {"x": ["-200,0", "1,5"], "y": ["0", "1"], "z": ["0", "1"]}, missing={"X": -200, "y": 0}
    )
    assert frame.isna().sum().tolist() == [1, 1, 0, 0]


def test_a_misspelt_name_gets_the_nearest(read):
    with pytest.raises(IfthenError, match="did you mean 'weight'"):
        read({"weight": [1]}, ignore="wieght")


def test_a_small_batch_is_read_as_training_was(read):
    days = pd.date_range("2024-01-01", periods=120)
    training = {"day": days.strftime("%d/%m/%Y"), "code": ["007", "A1"] * 60, "x": "1,5"}
    y = (days < "2024-03-01") & (np.arange(120) % 2 == 0)
    rules = RipperClassifier().fit(read(training), y).rules_
    batch = {"day": ["05/01/2024"], "code": ["007"], "x": ["1,234"]}
    typed = read(batch, schema=rules.schema)
    assert typed.iloc[0].tolist() == [pd.Timestamp("2024-01-05"), "007", 1.234, "t"]
    assert rules.predict(typed).tolist() == rules.predict(batch).tolist() == [True]
    assert ifthen.RuleSet.parse(str(rules)).predict(batch).tolist() == [True]
    with pytest.raises(IfthenError, match="lost their leading zeros"):
        rules.predict(batch | {"code": [7]})


@pytest.mark.parametrize(
    ("declared", "test", "contested", "slips"),
    [
        ("date, day first", "x > 2023-06-01", "01/10/2023", ["02/13/2023", "02/14/2023"]),
        ('number, decimal ","', "x > 1000", "60.000", ["1200.5", "3.5"]),
    ],
)
def test_one_slip_cannot_change_how_other_rows_are_read(declared, test, contested, slips):
    rules = ifthen.RuleSet.parse(f"column x: {declared} if {test} then high else low")
    assert rules.predict({"x": [contested]}).tolist() == ["high"]
    with pytest.raises(IfthenError, match=f"row 2 has '{slips[0]}'"):
        rules.predict({"x": [contested, slips[0]]})
    with pytest.warns(Remark, match="unlike in training"):
        assert rules.predict({"x": [contested, *slips]})[0] == "low"


def test_a_slip_cannot_overrule_custom_or_an_option(read):
    with pytest.raises(IfthenError, match="should have a decimal point, but row 3 has '3,5'"):
        read({"x": ["1.234", "2.345", "3,5"]})
    with pytest.raises(IfthenError, match="should have the day first"):
        read({"x": ["01/10/2023", "02/13/2023", "02/14/2023"]}, date_order="dmy")


@pytest.mark.parametrize("text", ["a;b\nx;1.234\ny;2.345\n", "a,b\nx,1.200\ny,950\n"])
def test_dots_that_may_group_thousands_are_not_guessed(tmp_path, text):
    (tmp_path / "table.csv").write_text(text)
    with pytest.raises(IfthenError, match="say which"):
        ifthen.read(tmp_path / "table.csv")
    assert ifthen.read(tmp_path / "table.csv", decimal=",").b[0] >= 1200


@pytest.mark.parametrize("cell", ["2023-05", "05/2023", "May-2023", "MAY 2023"])
def test_a_month_is_its_first_day(read, cell):
    assert read({"x": [cell]}).x[0] == dt.datetime(2023, 5, 1)


def test_identifiers_and_free_text_are_set_aside(loans):
    n = np.arange(len(loans))
    X = loans.drop(columns="decision").assign(
        customerID=n * 7,
        index=n,
        rank=n,
        ref=[f"R{i}" for i in n],
        note=[f"rang on day {i}" for i in n],
    )
    with pytest.warns(Remark, match="Set aside 'customerID'"):
        record = RipperClassifier().fit(X, loans.decision).rules_.record
    identifiers = dict.fromkeys(["customerID", "index", "ref"], "an identifier")
    assert record.set_aside == identifiers | {"note": "free text"}
    chosen = RipperClassifier(ignore=["Age"]).fit(X, loans.decision).rules_
    assert chosen.record.set_aside == {"age": "ignored"}
