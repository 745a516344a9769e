"""Fits BOOMER and SeCo on request; `Mlrl` in labels.py describes the exchange.

It runs in their own environment, so it imports nothing from the harness.
"""

import json
import sys
import time

import numpy as np
from mlrl.boosting.learners import BoomerClassifier
from mlrl.common.cython.rule_model import ConjunctiveBody
from mlrl.seco.learners import SeCoClassifier

LEARNERS = {"BOOMER": BoomerClassifier, "SeCo": SeCoClassifier}
# Only for the fit: with parallel_prediction="false", 0.12.3 corrupts its memory and aborts.
ONE_THREAD = {"parallel_rule_refinement": "false", "parallel_statistic_update": "false"}


def length(body: ConjunctiveBody) -> int:
    tests = [getattr(body, name) for name in dir(body) if name.endswith("_indices")]
    return sum(len(columns) for columns in tests if columns is not None)


def answer(path: str, learner: str, settings: dict) -> dict:
    train, labels, test, nominal = np.load(path).values()
    model = LEARNERS[learner](**settings, **ONE_THREAD)
    start = time.process_time()
    model.fit(train, labels, nominal_feature_indices=nominal.tolist())
    seconds = time.process_time() - start
    lengths = [length(rule.body) for rule in model.model_ if isinstance(rule.body, ConjunctiveBody)]
    return {
        "predictions": model.predict(test).tolist(),
        "rules": len(lengths),
        "conditions": sum(lengths),
        "seconds": seconds,
        "probabilities": model.predict_proba(test).tolist() if learner == "BOOMER" else None,
    }


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(*json.loads(line))), flush=True)
