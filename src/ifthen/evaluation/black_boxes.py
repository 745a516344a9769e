"""What `ifthen distill` does: a tree that imitates a black box on the rows of a file."""

from collections.abc import Collection, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ifthen.data.overrides import Names, find_names
from ifthen.data.raw import as_text
from ifthen.data.sources import Source
from ifthen.data.target import Target, target_from
from ifthen.data.typist import Typist
from ifthen.evaluation.dataset import inputs_of
from ifthen.evaluation.oracle_frames import READERS, TableFile, oracle_for
from ifthen.learners import settings
from ifthen.learners.trepan.answers import are_chances, likeliest, remark_on_chances
from ifthen.learners.trepan.estimator import TrepanClassifier
from ifthen.learners.trepan.oracle import Oracle
from ifthen.messages import IfthenError, count, find_name, option, remark
from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Values
from ifthen.ruleset import RuleSet


class Asked(NamedTuple):
    reader: str
    oracle: Oracle
    answers: Target


def distilled(
    estimator: TrepanClassifier,
    file: TableFile,
    black_box: Any,
    *,
    predictions: str | None,
    target: str | None,
    ignore: Names,
    keep: Names,
    reader: str | None,
) -> RuleSet:
    """The answers are in the column `predictions`, or else come from the black box."""
    settings.check(estimator._settings, estimator)
    source = file.source
    if not source.n_rows:
        raise IfthenError("The table has no rows.")
    if isinstance(black_box, RuleSet) and target is None and black_box.model.target in source.names:
        target = black_box.model.target
    target, predictions = (name and find_name(name, source.names) for name in (target, predictions))
    if target and target == predictions:
        raise IfthenError(f"{target!r} cannot be both the predictions and the true labels.")
    hidden = [name for name in (target, predictions) if name]
    truth = _labels(file, target) if target else None
    ignored = find_names(ignore, source.names)
    if predictions:
        oracle, answers = None, _predictions(file, predictions)
    else:
        _, oracle, answers = _asked(black_box, file, _readers(black_box, reader), hidden, truth)
        ignored |= set(source.names) - set(oracle.names)
    inputs = reduce(Source.without, hidden, source)
    table = inputs_of(inputs, file.overrides, ignored, find_names(keep, source.names))
    return estimator._imitate(table, answers, oracle, truth).rules_


def _labels(file: TableFile, name: str) -> Target:
    return target_from(*_column(file, name))


def _predictions(file: TableFile, name: str) -> Target:
    column, values = _column(file, name)
    if isinstance(values, Coded) or not are_chances(values):
        return target_from(column, values)
    remark_on_chances()
    return likeliest(values, None, name)


def _column(file: TableFile, name: str) -> tuple[Column, Values]:
    return Typist(file.source, file.overrides).infer(file.source.names.index(name))


def _readers(black_box: Any, reader: str | None) -> Sequence[str]:
    if reader is not None:
        return [find_name(reader, READERS, "reader")]
    is_ours = isinstance(getattr(black_box, "rules_", black_box), RuleSet)
    return ["ifthen"] if is_ours else READERS


def _asked(
    black_box: Any,
    file: TableFile,
    readers: Sequence[str],
    hidden: Collection[str],
    truth: Target | None,
) -> Asked:
    """Nothing says how a black box's training data was read, so each way is tried."""
    accepted, refusals = [], []
    for reader in readers:
        try:
            oracle = oracle_for(black_box, file, reader, hidden)
            accepted.append(Asked(reader, oracle, oracle.ask_about_real_rows()))
        except IfthenError as error:
            refusals.append(error)
    if not accepted:
        hint = f" If the table holds the true labels, name them with {option('target')}."
        raise IfthenError(f"{refusals[-1]}{'' if hidden else hint}") from refusals[-1]
    chosen = accepted[0] if len(accepted) == 1 else _likelier(accepted[0], accepted[1], truth)
    chosen.oracle.n_queries = sum(each.oracle.n_queries for each in accepted)
    return chosen


def _likelier(pandas: Asked, ours: Asked, truth: Target | None) -> Asked:
    n_different = int(np.sum(_texts(pandas.answers) != _texts(ours.answers)))
    if not n_different:
        return ours
    chosen = pandas
    if truth:
        chosen = max(pandas, ours, key=lambda each: np.sum(_texts(each.answers) == _texts(truth)))
    other = ours if chosen is pandas else pandas
    remark(
        f"On {count(n_different, 'row')}, the oracle's answer depends on whether pandas or ifthen "
        f"reads the file. It gets what {chosen.reader} reads; {option('reader', other.reader)} "
        "gives it the other."
    )
    return chosen


def _texts(target: Target) -> Any:
    return np.array([*(as_text(label).strip() for label in target.classes), ""])[target.codes]
