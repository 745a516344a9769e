"""Rules, the blocks that combine them, and the model that holds the blocks."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec.structs import replace

from ifthen.messages import IfthenError
from ifthen.rules.conditions import Category, Condition, Interval, Test, tests_in
from ifthen.rules.plain import Plain
from ifthen.rules.quality import AnyQuality, Fidelity
from ifthen.rules.schema import Column, Schema
from ifthen.rules.tree import Tree

Label = bool | int | float | str
Task = Literal["class", "labels", "number", "action", "anomaly"]
Combine = Literal["first", "vote", "add"]
Link = Literal["none", "softmax", "logistic", "calibrated"]
# A number for each output, or None where a rule is silent on it.
Outcome = tuple[float | None, ...]
# Positions among a model's labels, in order.
LabelSet = tuple[int, ...]

_LINKS = {
    "class": ("none", "softmax"),
    "labels": ("none", "logistic", "calibrated"),
    "number": ("none",),
    "action": ("none",),
    "anomaly": ("none",),
}
# The one output of detectors, whose total raises the alarm from its cut-off up.
ANOMALY = "anomaly"
# Dates are printed with Python's calendar, which spans the years 1 to 9999.
EARLIEST, LATEST = -62135596800, 253402300799


class Statistics(Plain, frozen=True):
    """Weights of rows. Under `first`, only `matched` counts the rows that earlier rules took."""

    covered: float
    matched: float
    # Over the covered rows: the weight of each class, label or known outlier, or a number's sum.
    sums: tuple[float, ...]


class Rule(Plain, frozen=True):
    conditions: tuple[Condition, ...]
    outcome: Outcome
    # The rule's say in a vote.
    weight: float = 1.0
    statistics: Statistics | None = None
    # For each label, how confident the labeller is expected to be; 0 stands for not giving it.
    confidence: Outcome = ()

    @property
    def size(self) -> int:
        return sum(condition.size for condition in self.conditions)


class Block(Plain, frozen=True):
    combine: Combine
    rules: tuple[Rule, ...]
    default: Rule
    # With these, the block is a classifier whose classes are label sets, and its outcomes are
    # about them. It votes for the labels of the set that it chooses.
    sets: tuple[LabelSet, ...] = ()

    @property
    def labels(self) -> LabelSet:
        """Those that its sets have."""
        return tuple(sorted({label for each in self.sets for label in each}))

    @property
    def with_default(self) -> tuple[Rule, ...]:
        return (*self.rules, self.default)

    def with_rules(self, every: Iterable[Rule]) -> "Block":
        """The last is the default."""
        *rules, default = every
        return replace(self, rules=tuple(rules), default=default)


class Record(Plain, frozen=True):
    """How a model was made."""

    learner: str | None = None
    settings: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies empty defaults)
    seed: int | None = None
    version: str | None = None
    data_hash: str | None = None
    # Columns left out, each with the reason.
    set_aside: dict[str, str] = {}  # noqa: RUF012
    # Each column's share, for learners that measure it.
    importances: dict[str, float] = {}  # noqa: RUF012
    held_out: AnyQuality | None = None
    # The tree whose leaves the rules are.
    tree: Tree | None = None
    # For rules that imitate a black box: the rows that it was asked about, and how well they do.
    queries: int | None = None
    fidelity: Fidelity | None = None
    # For detectors: the class of the target that marked the known outliers.
    outlier_class: Label | None = None
    # What was done to the model after it was made, in order.
    changes: tuple[str, ...] = ()


class Model(Plain, frozen=True):
    schema: Schema
    task: Task
    target: str | None
    # The classes, labels or actions; for a number, its name.
    outputs: tuple[Label, ...]
    blocks: tuple[Block, ...]
    link: Link = "none"
    # For each output, the value before the link from which it is chosen.
    cutoffs: Outcome = ()
    training: Statistics | None = None
    record: Record = Record()
    # Where the training table had the labels' confidences.
    confidence_columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_outputs(self)
        columns = self.schema.by_name()
        for block in self.blocks:
            _check_block(block, self)
        for test in self.tests():
            _check_test(test, columns.get(test.column))
        if tree := self.record.tree:
            _require(
                self.is_list and tree.n_rules == len(self.rules), "The tree is not the rules'."
            )
            for test in tests_in(node.condition for node in tree.nodes if node.condition):
                _check_test(test, columns.get(test.column))

    @property
    def rules(self) -> list[Rule]:
        return [rule for block in self.blocks for rule in block.rules]

    @property
    def picks_one(self) -> bool:
        """Whether a prediction is one of the outputs: a class, or an action."""
        return self.task in ("class", "action")

    @property
    def gives_number(self) -> bool:
        """Whether an outcome is a bare number: an amount, or points towards an alarm."""
        return self.task in ("number", "anomaly")

    @property
    def has_probabilities(self) -> bool:
        return self.task in ("class", "labels")

    @property
    def is_list(self) -> bool:
        return len(self.blocks) == 1 and self.blocks[0].combine == "first" and not self.chooses_sets

    @property
    def chooses_sets(self) -> bool:
        return bool(self.blocks[0].sets)

    @property
    def has_confidence(self) -> bool:
        return bool(self.blocks[0].default.confidence)

    def tests(self) -> Iterator[Test]:
        for rule in self.rules:
            yield from tests_in(rule.conditions)

    def tested_columns(self) -> list[Column]:
        tested = {test.column for test in self.tests()}
        return [column for column in self.schema.columns if column.name in tested]


def _check_outputs(model: Model) -> None:
    n_outputs = len(model.outputs)
    _require(bool(model.blocks), "A model needs a block of rules.")
    _require(0 < n_outputs == len(set(model.outputs)), "Classes and labels must be distinct.")
    _require(model.task != "number" or n_outputs == 1, "A number is a single output.")
    _require(model.link in _LINKS[model.task], f"The {model.link} link does not fit this task.")
    _require(len(model.cutoffs) in (0, n_outputs), "The cut-offs do not match the outputs.")
    _require(_is_finite(model.cutoffs), "Cut-offs must be finite.")
    if model.task == "anomaly":
        _require(model.outputs == (ANOMALY,), "Detectors have one output, the anomaly score.")
        _require(all(b.combine == "add" for b in model.blocks), "Detectors add their points.")
        _require(model.cutoffs not in ((), (None,)), "Detectors need a cut-off for the alarm.")
    elif model.cutoffs and model.task != "labels":
        _require(None in model.cutoffs, "One class must be left without a cut-off.")
    _check_statistics(model.training, n_outputs)
    if fidelity := model.record.fidelity:
        _require(len(fidelity.classes) == n_outputs, "Fidelity does not match the classes.")
    if quality := model.record.held_out:
        fits = quality.fits("class" if model.picks_one else model.task, n_outputs)
        _require(fits, "Held-out figures do not match the outputs.")
    if model.chooses_sets:
        _require(model.task == "labels", "Only rules for labels choose among sets.")
        _require(not model.cutoffs, "Votes for label sets take no cut-offs.")
    is_wrong_link = model.link == ("logistic" if model.chooses_sets else "calibrated")
    _require(not is_wrong_link, f"The {model.link} link does not fit these blocks.")


def _check_block(block: Block, model: Model) -> None:
    _require(not block.default.conditions, "A default has no conditions.")
    _require(all(rule.conditions for rule in block.rules), "A rule needs a condition.")
    _check_sets(block, model)
    _check_confidences(block, model)
    n_outcomes = len(block.sets or model.outputs)
    for rule in block.with_default:
        _require(len(rule.outcome) == n_outcomes, "An outcome does not match the outputs.")
        _require(_is_finite(rule.outcome), "Outcomes must be finite.")
        _require(0 < rule.weight < math.inf, "A rule's weight must be above 0.")
        _require(block.combine == "vote" or rule.weight == 1, "Only votes have weights.")
        _check_statistics(rule.statistics, len(model.outputs))


def _check_sets(block: Block, model: Model) -> None:
    _require(bool(block.sets) == model.chooses_sets, "Every block chooses among sets, or none.")
    _require(len(set(block.sets)) == len(block.sets), "Label sets must be distinct.")
    in_order = all(list(each) == sorted(set(each)) for each in block.sets)
    are_known = all(0 <= label < len(model.outputs) for label in block.labels)
    _require(in_order and are_known, "A label set does not match the labels.")


def _check_confidences(block: Block, model: Model) -> None:
    n_wanted = len(model.outputs) * model.has_confidence
    if model.has_confidence:
        is_plain = model.task == "labels" and len(model.blocks) == 1 and not block.sets
        _require(is_plain and block.combine != "add", "These rules cannot have confidences.")
    for rule in block.with_default:
        _require(len(rule.confidence) == n_wanted, "Every rule has confidences, or none.")
        are_shares = all(0 <= (number or 0) <= 1 for number in rule.confidence)
        _require(are_shares, "Confidences lie between 0 and 1.")


def _check_statistics(statistics: Statistics | None, n_outputs: int) -> None:
    fits = statistics is None or len(statistics.sums) == n_outputs
    _require(fits, "Statistics do not match the outputs.")


def _check_test(test: Test, column: Column | None) -> None:
    if column is None:
        raise IfthenError(f"A rule tests {test.column!r}, which is not in the schema.")
    if isinstance(test, Category if column.is_ordered else Interval):
        raise IfthenError(f"A test on {test.column!r} does not fit a {column.kind} column.")
    if isinstance(test, Interval) and column.kind == "date":
        inside = all(EARLIEST <= (end or 0) <= LATEST for end in (test.low, test.high))
        _require(inside, "Dates must lie in the years 1 to 9999.")


def _is_finite(numbers: Outcome) -> bool:
    return all(number is None or math.isfinite(number) for number in numbers)


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise IfthenError(problem)
