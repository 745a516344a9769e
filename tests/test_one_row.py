"""A lone row takes shortcuts, which must give the answers that it gets in a table."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from strategies import models, rows_for

from ifthen import RuleSet

pytestmark = pytest.mark.filterwarnings("ignore::ifthen.Remark")


@settings(max_examples=60)
@given(models())
def test_a_row_alone_gets_its_answer_in_the_table(model):
    rules, frame = RuleSet(model), rows_for(model, 8)[1]
    alone = [rules.predict(row).tolist()[0] for row in frame.to_dict("records") if row]
    assert alone == rules.predict(frame).tolist()[: len(alone)]


@pytest.mark.parametrize(
    ("test", "cells"),
    [
        ("x > 2", [3, 2.0, "2.5", "n/a", None, np.nan, pd.NA, np.float32(7), 10**30, True]),
        ('x = "3"', [3, 3.0, " 3", "a", "", None]),
        ("x = true", [True, False, np.True_, "yes", 0, None]),
        ("x > 2024-01-01", [datetime(2024, 2, 1), "2023-12-31", pd.NaT, None]),
    ],
)
def test_a_cell_is_read_as_in_a_frame(test, cells):
    rules = RuleSet.parse(f"if {test} then yes if x is missing then gap else no")
    alone = [rules.predict({"x": cell})[0] for cell in cells]
    assert alone == [rules.predict(pd.DataFrame([{"x": cell}]))[0] for cell in cells]
    assert set(alone) == {"yes", "no", "gap"}


@pytest.mark.parametrize("cells", [["true", "false"], ["false", "true"], ["TRUE"], ["True", "No"]])
def test_true_stands_for_yes_whatever_the_other_rows_hold(cells):
    rules = RuleSet.parse("if paid = Yes then keep else chase")
    rules = rules.refit({"paid": ["Yes", "No"]}, ["keep", "chase"])
    expected = ["keep" if cell.lower() == "true" else "chase" for cell in cells]
    assert rules.predict({"paid": cells}).tolist() == expected
