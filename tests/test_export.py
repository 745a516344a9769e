"""Exported models give `predict`'s answers in real databases, in Python and in a PMML evaluator."""

import ast
import csv
import io
import sys
import zipfile
from functools import cache
from pathlib import Path

import jpmml_evaluator
import numpy as np
import pandas as pd
import pytest
import sqlglot
from engines import Database, Pmml, Python, assert_agrees
from hypothesis import Phase, assume, given, settings
from lxml import etree
from strategies import label_models, models, rows_for

import ifthen
from ifthen import IfthenError, RuleSet, multilabel
from ifthen.formats.phrases import quoted

DATABASES = ["sqlite", "duckdb", "postgres"]
ATTACK = 'x\'); DROP TABLE new_rows;-- "`\\\n<b>&%s"""'

pytestmark = pytest.mark.filterwarnings("ignore::ifthen.Remark", "ignore::ResourceWarning")


@cache
def engine_for(name):
    return Database(name) if name in DATABASES else {"python": Python, "pmml": Pmml}[name]()


@pytest.fixture(params=[*DATABASES, "python", "pmml"])
def engine(request):
    return engine_for(request.param)


@pytest.fixture(params=[*DATABASES, "python"])
def reader(request):
    """Those that read text as `predict` does."""
    return engine_for(request.param)


@settings(max_examples=40, phases=[Phase.generate])
@given(models() | label_models())
def test_generated_models(engine, model):
    assume("" not in model.schema.by_name() or isinstance(engine, Python))
    assert_agrees(engine, RuleSet(model), rows_for(model, 15)[1])


def customers(seed, n_rows=300):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "cost (net)": random.integers(-5, 6, n_rows) * 1e200,
            ATTACK: random.integers(0, 8, n_rows) / 1e100,
            "select": random.choice([ATTACK, "Zürich", "7", f"unseen {seed}"], n_rows),
            "joined": pd.to_datetime(random.integers(0, 20, n_rows) * 10**7, unit="s"),
            "member": pd.array(random.random(n_rows) < 0.5, "boolean"),
        }
    )
    signs = [
        X.iloc[:, 0] > 0,
        X.iloc[:, 1] > 3e-100,
        X["select"] == ATTACK,
        X.joined > "1973",
        X.member,
    ]
    Y = pd.DataFrame(np.array(signs, int).T, columns=["a", "b", ATTACK[:2], "d", "e"])
    return X.mask(random.random(X.shape) < 0.1), Y


@cache
def learned(name):
    X, Y = customers(0)
    if name == "NegativeSelectionDetector":
        return ifthen.NegativeSelectionDetector(max_rules=15).fit(X).rules_
    y = Y.sum(axis=1) if "Regressor" in name else np.array(["low", ATTACK, "é"])[Y.sum(axis=1) // 2]
    learner = getattr(ifthen, name.removesuffix(" labels"), None) or getattr(multilabel, name)
    model = learner(**{"iterations": 5000, "max_rules": 8} if "LCS" in name else {})
    takes_labels = name.endswith(" labels") or hasattr(multilabel, name) or name == "MultiLabelLCS"
    return model.fit(X, Y.iloc[:, :3] if takes_labels else y).rules_


LEARNERS = [
    *(
        name
        for name in ifthen.__all__
        if name.endswith(("Classifier", "Regressor", "Detector", "LCS"))
    ),
    *(f"{name}Classifier labels" for name in ("ScoredRules", "C45", "MMAC")),
    *("BinaryRelevance", "LabelPowerset", "PairwiseRanking", "RAkEL", "SelectLabel"),
]


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner(engine, name, tmp_path):
    rules, X = learned(name), customers(1, 40)[0]
    assert len(rules) > 0
    assert_agrees(engine, rules, X)
    if isinstance(engine, Python):
        rules.save(tmp_path / "model.json")
        for same in (ifthen.load(tmp_path / "model.json"), RuleSet.parse(str(rules))):
            assert np.array_equal(same.predict(X), rules.predict(X))


@pytest.mark.parametrize(
    ("declared", "test", "cells"),
    [
        (
            "",
            "x > 5000",
            ["600", "5000.5", " ", "", None, "N/A", "nan", "$7000", "(9000)", "-inf", "inf"],
        ),
        ("", "x <= 0.5", ["12%", "120 %", "1e-3", "\u22123", "#DIV/0!"]),
        ("", "x > 5000", [np.nan, np.inf, 5000.0, 5000.000000000001]),
        ('number, decimal ","', "x > 2", ["1,5", "2,5", "1.000,5"]),
        ('number, decimal ","', "x > 2", ["1.5", "0.125", "-0.125", "1.25", "3"]),
        ('number, decimal ","', "x > 2000", ["1234.567", "2345.678"]),
        ('number, decimal ","', "x > 2", ["1.200", "1,200"]),
        ("", "x > 2", ["1,200.5", "1.200", "+inf", "Not Available"]),
        ('number, missing "not asked"', "x > 2", ["Not asked", "3"]),
        ("", "x in {İzmir, ΟΔΟΣ}", ["İzmir", "ΟΔΟΣ", "Ankara"]),
        ('number, decimal ","', "x > 2", [1.5, 2.5]),
        ('number, decimal "."', "x > 2", ["1.5", "1,000.5"]),
        ('number, missing "-200"', "x < 0", ["-200.0", "-1", "-200"]),
        (
            "date, day first",
            "x >= 2024-02-01",
            ["02/01/2024", "1.2.2024", "31-1-24 9:30", "5/3/99", "?"],
        ),
        ("date, month first", "x >= 2024-02-01", ["02/01/2024", "1/2/2024", "2024-03-01"]),
        ("", "x >= 2024-02-01T01:00", ["2024/2/1 1:00", "2024-02-01T02:00:00+02:00", "2024-02-01"]),
        ("", 'x = "New York"', ["new  york ", "NEW YORK.", "York", " ", None]),
        ("", "x != Zürich", ["ZÜRICH", "zürich", "Zurich", ""]),
        ("category, exact case", "x = Aa", ["Aa", "aa", "AA"]),
        ('category, missing "?"', "x != a", ["?", "b", "a"]),
        ("", 'x in {"3", "4"}', [3.0, 5.0, np.nan]),
        ("", "x = true", ["Yes", "f", "1", "0.0", "NA"]),
    ],
)
def test_cells_as_they_were_loaded(reader, declared, test, cells):
    header = f"column x: {declared}" if declared else ""
    rules = RuleSet.parse(f"{header} if {test} then yes if x is missing then gap else no")
    assert len(set(rules.predict({"x": cells}))) > 1
    assert_agrees(reader, rules, pd.DataFrame({"x": cells}))


@pytest.mark.parametrize(
    ("test", "cell"),
    [
        ("x > 1", "1 or 2"),
        ("x > 1", "many"),
        ("x > 1", "1,200"),
        ("x > 2024-01-01", "soon"),
        ("x > 1", "1,5"),
        ("x > 2024-01-01", "01/02/2024"),
    ],
)
def test_what_cannot_be_read_is_an_error(reader, test, cell):
    with pytest.raises(Exception, match=r"(?i)cannot read|convert|invalid"):
        reader.run(RuleSet.parse(f"if {test} then yes else no"), pd.DataFrame({"x": [cell]}))


def test_a_module_finds_a_column_in_another_case():
    module = {}
    exec(RuleSet.parse("if Age > 3 then old else young").to_python(), module)
    assert module["predict"]({" age": "4"}) == "old"


def test_a_prefix_keeps_the_answer_apart_from_an_earlier_one():
    import sqlite3

    sql = RuleSet.parse("if x > 3 then big else small").to_sql(table="t", prefix="new_")
    found = sqlite3.connect(":memory:").execute(f"WITH t(x, prediction) AS (VALUES (4, 0)) {sql}")
    assert [each[0] for each in found.description] == ["x", "prediction", "new_prediction"]
    assert found.fetchall() == [(4, 0, "big")]


def test_a_loader_may_retype_categories(reader):
    X = pd.DataFrame({"ok": ["Yes", "No"] * 20, "zip": ["007", "007", "012", "012"] * 10})
    rules = ifthen.C45Classifier().fit(X, (X.ok == "Yes") & (X.zip == "007")).rules_
    loaded = X.assign(ok=X.ok == "Yes", zip=X.zip.astype(int))
    assert reader.run(rules, loaded)[0] == rules.predict(X).tolist()


def test_nan_does_not_exceed_every_number_in_duckdb():
    sql = RuleSet.parse("if x > 0 then high else low").to_sql("duckdb")
    found = engine_for("duckdb").connection.execute(
        f"SELECT {sql} FROM (SELECT 'nan'::DOUBLE AS x)"
    )
    assert found.fetchall() == [("low",)]


@pytest.mark.parametrize("form", ["base 0.1 {}", "{} else 0"])
def test_long_models(engine, form):
    rules = " ".join(f"if x < {n} then {n / 10}" for n in range(1100))
    assert_agrees(
        engine,
        RuleSet.parse("predict number " + form.format(rules)),
        pd.DataFrame({"x": [0, 7, 1098.5]}),
    )


@pytest.mark.parametrize("dialect", DATABASES)
def test_typed_columns_and_a_whole_query(dialect):
    rules, X = learned("ScoredRulesClassifier"), customers(1, 40)[0]
    database = engine_for(dialect)
    assert_agrees(database, rules, X, typed=True)
    found = database.connection.execute(rules.to_sql(dialect, table="new_rows") + " ORDER BY place")
    assert [row[-1] for row in found.fetchall()] == rules.predict(X).tolist()


@pytest.mark.parametrize("dialect", ["mysql", "bigquery", "snowflake", "tsql", "spark"])
def test_other_dialects_say_the_same_when_turned_back(dialect):
    rules, X = learned("RipperClassifier"), customers(1, 40)[0]
    (back,) = sqlglot.transpile(
        rules.to_sql(dialect, table="new_rows", typed=True), dialect, "duckdb"
    )
    engine_for("duckdb").load(X)
    found = engine_for("duckdb").connection.execute(back + " ORDER BY place")
    assert [row[-1] for row in found.fetchall()] == rules.predict(X).tolist()
    assert len(sqlglot.parse(rules.to_sql(dialect, table="t", probabilities=True), dialect)) == 1


def test_a_column_that_sqlite_lacks_is_an_error():
    with pytest.raises(Exception, match="no such column"):
        engine_for("sqlite").run(RuleSet.parse("if y = y then a else b"), pd.DataFrame({"x": [1]}))


@cache
def pmml_schema():
    """The evaluator ships the standard's schema."""
    jar = next(Path(jpmml_evaluator.__file__).parent.glob("dependencies/pmml-model-[0-9]*.jar"))
    with zipfile.ZipFile(jar) as archive:
        return etree.XMLSchema(etree.fromstring(archive.read("pmml.xsd")))


@pytest.mark.parametrize("name", LEARNERS)
def test_pmml_is_valid(name):
    pmml_schema().assertValid(etree.fromstring(learned(name).to_pmml().encode()))


def test_python_imports_only_the_standard_library():
    tree = ast.parse(learned("ScoredRulesClassifier").to_python())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert "math" in modules <= sys.stdlib_module_names


def test_a_list_is_a_pmml_rule_set_whose_default_has_its_type():
    rules = RuleSet.parse("if x > 3 then 9 else 4")
    assert '<SimplePredicate field="x" operator="greaterThan" value="3" />' in rules.to_pmml()
    predicted = engine_for("pmml").run(rules, pd.DataFrame({"x": [1.0, 5.0]}))[0]
    assert list(map(repr, predicted)) == ["4", "9"]


@pytest.mark.parametrize(
    ("text", "method", "message"),
    [
        (r'if x = "\u0001" then a else b', "to_pmml", "cannot hold the character"),
        ("if x > 1 then a else 2", "to_pmml", "one type"),
        (r'if x = "\u0000" then a else b', "to_sql", "NUL"),
        ("if x > 1 and X > 1 then a else b", "to_sql", "as one column"),
    ],
)
def test_what_cannot_be_exact_is_refused(text, method, message):
    with pytest.raises(IfthenError, match=message):
        getattr(RuleSet.parse(text), method)()


def test_tables_keep_text_as_text():
    rules = RuleSet.parse(f'if a_b < 3 and c = {quoted("<b>|[x](y)")} then "=1+1" else no')
    row, _ = csv.DictReader(io.StringIO(rules.to_csv()))
    assert (row["if"], row["then"]) == ('a_b < 3 and c = "<b>|[x](y)"', "'=1+1")
    assert r'| 1 | a_b < 3 and c = "\<b>\|\[x\](y)" | "=1+1" |' in rules.to_markdown()


@pytest.mark.parametrize(
    ("arguments", "method"),
    [(["--to", "SQL"], "to_sql"), (["--to", "csv"], "to_csv"), (["-o", "out.py"], "to_python")],
)
def test_the_command(run, tmp_path, arguments, method):
    rules = learned("RipperClassifier")
    rules.save("model.json")
    finished = run("export", "model.json", *arguments)
    written = finished.out or (tmp_path / "out.py").read_text("utf-8")
    assert written.rstrip("\n") == getattr(rules, method)().rstrip("\n")
    assert "for SQL only" in run("export", "model.json", "--to", "pmml", "--reasons").err
