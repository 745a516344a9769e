"""Fits Orange's rule learners on request; external.py describes the exchange.

It runs in Orange's own environment, so it imports nothing from the harness.
"""

import sys
import time

import numpy as np
import Orange
from scipy.io import arff


def read(path: str) -> Orange.data.Table:
    rows, header = arff.loadarff(path)
    variables, columns = [], []
    for name in header:
        kind, categories = header[name]
        if kind == "nominal":
            variables.append(Orange.data.DiscreteVariable(name, categories))
            columns.append([np.nan if cell == b"?" else int(cell[1:]) for cell in rows[name]])
        else:
            variables.append(Orange.data.ContinuousVariable(name))
            columns.append(rows[name])
    domain = Orange.data.Domain(variables[:-1], variables[-1])
    return Orange.data.Table.from_numpy(
        domain, np.column_stack(columns[:-1]), np.array(columns[-1])
    )


def answer(table: Orange.data.Table, train_rows: int, learner_class: str) -> list:
    learner, train = getattr(Orange.classification, learner_class)(), table[:train_rows]
    start = time.process_time()
    model = learner(train)
    seconds = time.process_time() - start
    lengths = [len(rule.selectors) for rule in model.rule_list if rule.selectors]
    return [seconds, len(lengths), sum(lengths), *model(table[train_rows:]).astype(int)]


if __name__ == "__main__":
    for line in sys.stdin:
        path, train_rows, settings = line.rstrip("\n").split("\t")
        print(*answer(read(path), int(train_rows), settings), flush=True)
