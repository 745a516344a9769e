"""`predict` says the same in batches of a few rows as on the whole file."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ifthen.cli import scored, streaming

N_ROWS = 400


@pytest.fixture
def both(run, monkeypatch):
    """Checks that the two ways agree. Gives the run, and whether there were several batches."""

    def predict(rows, *options, model="model.json"):
        pq.write_table(pa.table(rows), "new.parquet", row_group_size=150)
        whole = run("predict", model, "new.parquet", *options)
        batches, score = [], scored.with_predictions
        with monkeypatch.context() as patch:
            patch.setattr(streaming, "BATCH_CELLS", 200)
            patch.setattr(scored, "with_predictions", lambda *a: batches.append(1) or score(*a))
            parts = run("predict", model, "new.parquet", *options)
        assert (parts.code, parts.out) == (whole.code, whole.out)
        assert sorted(parts.err.splitlines()) == sorted(whole.err.splitlines())
        return parts, len(batches) > 1

    return predict


@pytest.fixture
def learned(run, loans):
    loans.to_csv("loans.csv", index=False)
    run("learn", "loans.csv", "-t", "decision", "--with", "ripper", "-o", "model.json")


def written(*rules):
    Path("rules.txt").write_text("\n".join([*rules, "else c"]))
    return "rules.txt"


@pytest.mark.parametrize("options", [(), ("--explain",), ("--json",), ("--missing", "age=30")])
@pytest.mark.parametrize("kind", [str, "category"])
def test_answers_and_remarks_are_those_of_the_whole_file(learned, both, loans, options, kind):
    new = loans.assign(income=loans.income.mask(loans.index % 50 == 0), prediction="=1+1")
    new.loc[:9, "home"], new.loc[[100, 200, 300], "home"] = "Boat", "tent"
    new.loc[20::30, "home"] = "boat "
    result, streamed = both(new.astype({"home": kind}), *options)
    assert streamed
    assert "25 rows with a category unseen in training: 'boat', 'tent'." in result.err
    assert result.err.count("has 8 gaps") == result.err.count("'prediction_input'") == 1


@pytest.mark.parametrize("targets", [["-t", "income"], ["-t", "old", "-t", "poor"]])
def test_numbers_and_labels_stream(run, both, loans, targets):
    rows = loans.assign(old=loans.age > 50, poor=loans.income < 30)
    rows.to_csv("loans.csv", index=False)
    assert run("learn", "loans.csv", *targets, "-o", "model.json").code == 0
    assert both(rows, "--explain")[1]


@pytest.mark.parametrize("n_rows", [0, N_ROWS])
def test_parquet_output_keeps_rows_and_types(learned, both, loans, n_rows):
    lists = pa.array([[at] for at in range(N_ROWS)])
    rows = pa.table(loans.astype({"home": "category"})).append_column("lists", lists)[:n_rows]
    assert f"Wrote {n_rows} predictions" in both(rows, "-o", "out.parquet")[0].err
    out = pq.read_table("out.parquet")
    assert out.select(rows.column_names).to_pylist() == rows.to_pylist()
    assert out["prediction"].to_pylist() == rows["decision"].to_pylist()


def test_a_misspelt_category_is_judged_on_all_the_rows(both):
    model = written("if home = rnet then a", "if home = owner then b")
    result, streamed = both({"home": ["rent", "owned"] * 200 + ["owner"]}, model=model)
    assert streamed
    assert "'rnet', which no row has" in result.err
    assert "'owner', which no row has" not in result.err


def test_numbers_stored_as_text_are_read_together(both):
    model = written("if size > 100 then a")
    result, _ = both({"size": ["1.200"] * N_ROWS + ["2,5", "3,5"]}, model=model)
    assert result.out.splitlines()[1].startswith("1.200,a")
    result, _ = both({"size": ["1"] * N_ROWS + ["big"]}, model=model)
    assert "row 401 has 'big'" in result.err


def test_long_codes_beside_a_gap_are_read_together(both):
    model = written(f'if code = "{10**17 + 1}" then a')
    assert not both({"code": [10**17 + 1] * N_ROWS + [None]}, model=model)[1]


def test_truth_words_for_yes_and_no_stream(run, both):
    answers = ["yes", "no"] * 200
    pd.DataFrame({"paid": answers, "y": ["a", "b"] * 200}).to_csv("paid.csv", index=False)
    run("learn", "paid.csv", "-t", "y", "--with", "ripper", "-o", "model.json")
    assert both({"paid": answers})[1]
    assert both({"paid": [True, False] * 200})[1]
    assert both({"paid": ["true"] * 200 + ["false"] * 200})[1]


@pytest.mark.parametrize(("p", "q"), [(390, 200), (200, 390)])
def test_a_late_fault_is_the_whole_file_s_and_keeps_the_old_output(run, both, p, q):
    flags = pd.DataFrame(np.random.default_rng(0).random((N_ROWS, 2)) < 0.5, columns=["p", "q"])
    flags.assign(y=flags.p & flags.q).to_csv("flags.csv", index=False)
    run("learn", "flags.csv", "-t", "y", "--with", "ripper", "-o", "model.json")
    new = flags.astype(str)
    new.loc[p, "p"], new.loc[q, "q"] = "maybe", "perhaps"
    Path("out.csv").write_text("old")
    result, streamed = both(new, "-o", "out.csv")
    assert streamed
    assert "should be true or false" in result.err
    assert Path("out.csv").read_text() == "old"
    assert not list(Path().glob(".ifthen-*"))


def test_damage_in_a_late_row_group_is_reported(run, learned, loans, monkeypatch):
    loans.to_parquet("new.parquet", row_group_size=100)
    with Path("new.parquet").open("r+b") as file:
        file.seek(pq.read_metadata("new.parquet").row_group(3).column(0).data_page_offset)
        file.write(b"\xff" * 40)
    monkeypatch.setattr(streaming, "BATCH_CELLS", 200)
    result = run("predict", "model.json", "new.parquet", "-o", "out.parquet")
    assert "not a whole Parquet file" in result.err
    assert not Path("out.parquet").exists()
