"""Other systems, each of which runs an exported model on a frame and gives its columns."""

import atexit
import os
import shutil
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import psycopg
import pytest

from ifthen.data.raw import as_text

TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP", "O": "TEXT"}


def cells_of(frame):
    """Rows of plain values, with None for a gap."""
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [[c.to_pydatetime() if isinstance(c, pd.Timestamp) else c for c in row] for row in rows]


class Database:
    def __init__(self, dialect):
        self.dialect, self.mark = dialect, "%s" if dialect == "postgres" else "?"
        if dialect == "postgres":
            if "IFTHEN_TEST_POSTGRES" not in os.environ:
                pytest.skip("No PostgreSQL: IFTHEN_TEST_POSTGRES should hold a connection string.")
            self.connection = psycopg.connect(os.environ["IFTHEN_TEST_POSTGRES"], autocommit=True)
            self.connection.execute("SET jit = off; SET timezone = 'Asia/Tokyo'")
            atexit.register(self.connection.close)
        else:
            self.connection = {"sqlite": sqlite3, "duckdb": duckdb}[dialect].connect(":memory:")

    def load(self, frame):
        frame = frame.assign(place=range(len(frame)))
        names = ['"' + name.replace('"', '""') + '"' for name in frame]
        columns = (f"{n} {TYPES[kind.kind]}" for n, kind in zip(names, frame.dtypes, strict=True))
        self.connection.execute("DROP TABLE IF EXISTS new_rows")
        self.connection.execute(f"CREATE TEMPORARY TABLE new_rows ({', '.join(columns)})")
        cells = [cell for row in cells_of(frame) for cell in row]
        if self.dialect == "sqlite":
            cells = [str(cell) if hasattr(cell, "year") else cell for cell in cells]
        rows = ", ".join([f"({', '.join([self.mark] * len(names))})"] * len(frame))
        self.connection.execute(f"INSERT INTO new_rows VALUES {rows}", cells)

    def select(self, columns):
        found = self.connection.execute(f"SELECT {columns} FROM new_rows ORDER BY place")
        return list(map(list, zip(*found.fetchall(), strict=True)))

    def run(self, rules, frame, **options):
        self.load(frame)
        options |= {"probabilities": rules.model.has_probabilities, "reasons": True}
        columns = self.select(rules.to_sql(self.dialect, **options))
        n_outputs = len(rules.classes) * rules.model.has_probabilities
        first = 1 + n_outputs * (rules.model.task == "labels")
        return columns[0], columns[first : first + n_outputs], columns[-1]


class Python:
    def run(self, rules, frame):
        module = {}
        exec(rules.to_python(), module)
        rows = frame.to_dict("records")
        predicted = [module["predict"](row) for row in rows]
        if rules.model.task == "labels":
            predicted = ["; ".join(as_text(k) for k, flag in p.items() if flag) for p in predicted]
        chances = [
            module["predict_proba"](row).values() for row in rows if "predict_proba" in module
        ]
        return predicted, list(zip(*chances, strict=True)), list(map(module["rules"], rows))


class Pmml:
    """The Java evaluator of the JPMML project."""

    def __init__(self):
        if shutil.which("java") is None:
            pytest.skip("No Java, which the PMML evaluator needs.")

    def run(self, rules, frame):
        from jpmml_evaluator import make_evaluator

        evaluator = make_evaluator(rules.to_pmml().encode(), backend="py4j")
        cells = (
            [c.isoformat() if hasattr(c, "year") else c for c in row] for row in cells_of(frame)
        )
        results = [evaluator.evaluate(dict(zip(frame, row, strict=True))) for row in cells]
        names = [f"probability_{as_text(name)}" for name in rules.classes]
        chances = [[r[name] for r in results] for name in names if rules.model.has_probabilities]
        if rules.model.task != "labels":
            target = evaluator.getTargetFields()[0].getName()
            assert [r[target] for r in results] == [r["prediction"] for r in results]
        return [r["prediction"] for r in results], chances, [r["rules"] for r in results]


def assert_agrees(engine, rules, frame, **options):
    (predicted, chances, reasons), model = engine.run(rules, frame, **options), rules.model
    explained = rules.explain(frame)
    if model.task == "labels":
        assert predicted == ["; ".join(map(as_text, each)) for each in explained.prediction]
    elif model.task == "number":
        assert predicted == pytest.approx(rules.predict(frame), rel=1e-9, abs=1e-9)
    else:
        assert predicted == rules.predict(frame).tolist()
    if model.has_probabilities:
        np.testing.assert_allclose(np.transpose(chances), rules.predict_proba(frame), atol=1e-9)
    if model.task != "labels" and all(block.combine != "vote" for block in model.blocks):
        kept = ([n for n in each if n or model.is_list] for each in explained.rules)
        assert reasons == [" ".join(map(str, each)) for each in kept]
