"""The associative classifiers, CBA and MMAC."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple

import msgspec
import numpy as np

from ifthen.data.labels import Labels
from ifthen.learners import settings
from ifthen.learners.association.class_rules import ClassRules, Thresholds
from ifthen.learners.association.discretising import entropy_cuts
from ifthen.learners.association.items import itemised
from ifthen.learners.association.thresholds import SUPPORT, least_count
from ifthen.learners.base import Learned
from ifthen.learners.greedy import ListClassifier
from ifthen.learners.outcomes import label_list
from ifthen.learners.training import ClassTraining, Training
from ifthen.rules.conditions import Condition, Test
from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search import bitsets
from ifthen.search.encoding import encode

_LONGEST = 6
# A rule that rests on one row only memorises it.
_FEWEST_ROWS = 2
_MOST_ROUNDS = 10
Antecedent = tuple[int, ...]


class _Problem(NamedTuple):
    items: list[Test]
    rules: ClassRules
    # A row for each class or label.
    classes: Mask
    weights: Floats
    digest: str

    def conditions(self, antecedent: Antecedent) -> tuple[Condition, ...]:
        return tuple(self.items[item] for item in antecedent if item >= 0)


@dataclass(kw_only=True, repr=False, eq=False)
class AssociativeClassifier(ListClassifier):
    """Mines every rule that is frequent and confident enough, and makes a list of the best.

    Args:
        min_support: The least share of the rows that a rule must get right, or their number.
        min_confidence: The least share of a rule's rows that it must get right.
        max_candidates: Rules are mined one length at a time, until a length would pass this.

    The other parameters are described at `RuleLearner`.
    """

    _settings: ClassVar = {
        **ListClassifier._settings,
        "min_support": SUPPORT,
        "min_confidence": settings.between(0, 1),
        "max_candidates": settings.whole(1, most=20_000_000),
    }
    min_support: float = 0.01
    min_confidence: float = 0.5
    max_candidates: int = 80_000

    def _problem(self, training: Training[Any]) -> _Problem:
        table, target, weights = training.as_repeated_rows()
        if isinstance(target, Labels):
            codes, classes = target.sets.codes, target.truth.T
            answers: list[Indices] = list(classes.astype(np.intp))
        else:
            codes, answers = target.codes, [target.codes]
            classes = codes == np.arange(len(target.classes))[:, None]
        # Encoding orders the columns by content, so that their order in the input breaks no tie.
        encoded = encode(table, codes, weights)
        table = replace(
            table, schema=msgspec.structs.replace(table.schema, columns=tuple(encoded.columns))
        )
        found = itemised(table, partial(entropy_cuts, answers=answers, weights=weights), True)
        return _Problem(found.items, ClassRules(found, weights), classes, weights, encoded.digest)

    def _thresholds(self, problem: _Problem) -> Thresholds:
        least = max(least_count(self.min_support, len(problem.weights)), _FEWEST_ROWS)
        lengths = self.max_rule_length or _LONGEST, self.max_rule_length or np.inf
        return Thresholds(least, self.min_confidence, *lengths, self.max_candidates)


@dataclass(kw_only=True, repr=False, eq=False)
class CBAClassifier(AssociativeClassifier):
    """The ranked rules that get some row right, cut off where the list makes fewest errors.

    The parameters are described at `AssociativeClassifier`.
    """

    def _learn(self, training: ClassTraining, seed: int) -> Learned:
        problem = self._problem(training)
        ranked = problem.rules.ranked(problem.classes, self._thresholds(problem))
        chosen, covers = problem.rules.chosen(ranked, problem.classes)
        by_class = np.array(list(map(bitsets.pack, problem.classes)))
        taken = bitsets.weights_within(covers, by_class, problem.weights)
        taken = np.vstack([np.zeros(len(by_class)), taken])
        left = problem.classes @ problem.weights - taken.cumsum(axis=0)
        right = taken.max(axis=1).cumsum() + left.max(axis=1)
        kept = ranked.antecedents[chosen[: right.round(6).argmax()]]
        rules = list(map(problem.conditions, kept.tolist()))
        return Learned(self._list_of(rules, training), problem.digest)


@dataclass(kw_only=True, repr=False, eq=False)
class MMACClassifier(AssociativeClassifier):
    """Learns rules in rounds, for the labels that earlier ones leave. A rule ranks its labels.

    The parameters are described at `AssociativeClassifier`.
    """

    takes_labels: ClassVar = True
    min_support: float = 0.03
    min_confidence: float = 0.3

    def _learn(self, training: Training[Any], seed: int) -> Learned:
        problem = self._problem(training)
        rules = list(map(problem.conditions, self._merged(problem)))
        if isinstance(training, ClassTraining):
            return Learned(self._list_of(rules, training), problem.digest)
        return Learned(label_list(rules, training, self.max_rules), problem.digest)

    def _merged(self, problem: _Problem) -> list[Antecedent]:
        """Each antecedent once, the most confident first, and of equals the earliest.

        A rule that is no surer than chance would only hide the others, so it is left out.
        """
        priors = np.average(problem.classes, axis=1, weights=problem.weights).round(12)
        ranked = sorted(self._in_rounds(problem), key=lambda rule: -rule[0])
        telling = (items for confidence, items, label in ranked if confidence > priors[label])
        return list(dict.fromkeys(tuple(i for i in items if i >= 0) for items in telling))

    def _in_rounds(self, problem: _Problem) -> Iterator[tuple[float, list[int], int]]:
        """A rule removes its label from the rows that it takes, and their other labels stay."""
        left, thresholds = problem.classes.copy(), self._thresholds(problem)
        for _ in range(_MOST_ROUNDS):
            ranked = problem.rules.ranked(left, thresholds)
            chosen, covers = problem.rules.chosen(ranked, left)
            if not len(chosen):
                return
            for rule, rows in zip(chosen, bitsets.unpack(covers, left.shape[1]), strict=True):
                label = int(ranked.classes[rule])
                left[label] &= ~rows
                yield ranked.confidences[rule], ranked.antecedents[rule].tolist(), label
