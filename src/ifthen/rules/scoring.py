"""From the rules that fit to outputs, probabilities and decisions."""

from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ifthen.messages import IfthenError
from ifthen.rules.combining import Combination, as_shares, outcome_matrix, shift_for, spoken
from ifthen.rules.decimals import shifted
from ifthen.rules.elections import election
from ifthen.rules.matching import chunks
from ifthen.rules.model import Block, Label, Model, Rule
from ifthen.rules.table import Floats, Indices, Table


class Scores(NamedTuple):
    """Outputs before the link, times 10 ** `shift`: whole numbers, whose sums are exact."""

    outputs: Floats
    shift: int = 0
    # A list has few distinct outputs, so it gives them once, with each row's position among them.
    positions: Indices | None = None
    # Where blocks choose label sets, the outputs are leads in votes, and these the probabilities.
    chances: Floats | None = None

    def per_row(self, results: NDArray[Any]) -> NDArray[Any]:
        return results if self.positions is None else results.take(self.positions, axis=0)

    def unshifted(self) -> Floats:
        return self.outputs / 10.0**self.shift


def score(model: Model, table: Table) -> Scores:
    if model.is_list:
        block = model.blocks[0]
        positions = np.empty(table.n_rows, np.intp)
        for chunk in chunks(table):
            positions[chunk.rows] = chunk.first_fit(block.rules)
        return Scores(outcome_matrix(block.with_default), positions=positions)
    if model.chooses_sets:
        leads, chances = election(model, table)
        return Scores(leads, chances=chances)
    shift = shift_for(*model.blocks)
    outputs = np.zeros((table.n_rows, len(model.outputs)))
    for block in model.blocks:
        combination = Combination(block, shift)
        for chunk in chunks(table):
            outputs[chunk.rows] += combination.outputs(chunk)
    return Scores(outputs, shift)


def confidences(model: Model, table: Table) -> Floats:
    """Where rules have none of their own, every label that is given has a confidence of 1."""
    if model.task != "labels":
        raise IfthenError("Only rules for several labels give confidences; use predict_proba.")
    model = confidence_model(model) if model.has_confidence else model
    return probabilities(model, score(model, table))


def confidence_model(model: Model) -> Model:
    """The same rules, with their confidences as their outcomes."""
    (block,) = model.blocks
    *rules, default = (replace(rule, outcome=rule.confidence) for rule in block.with_default)
    return replace(model, link="none", blocks=(Block(block.combine, tuple(rules), default),))


def decide(model: Model, scores: Scores) -> NDArray[Any]:
    """For each distinct output: a class's position, a flag for each label, a number or an alarm."""
    if model.task == "number":
        return scores.unshifted().ravel()
    if model.chooses_sets:
        return scores.outputs > 0
    given = model.cutoffs or (None,) * len(model.outputs)
    cutoffs = np.array([np.nan if cut is None else shifted(cut, scores.shift) for cut in given])
    if model.task == "anomaly":
        return np.asarray(scores.outputs[:, 0] >= cutoffs[0])
    if model.task == "labels":
        even = 0.0 if model.link == "logistic" else shifted(0.5, scores.shift)
        return np.asarray(scores.outputs >= np.where(np.isnan(cutoffs), even, cutoffs))
    if not model.cutoffs:
        return np.asarray(scores.outputs.argmax(axis=1))
    reached = levels(model, scores.outputs) >= cutoffs
    others = np.where(np.isnan(cutoffs), scores.outputs, -np.inf)
    return np.asarray(np.where(reached, np.inf, others).argmax(axis=1))


def levels(model: Model, outputs: Floats) -> Floats:
    """What a cut-off is compared with: under softmax, a class's lead over the best other."""
    if model.link != "softmax" or outputs.shape[1] < 2:
        return outputs
    second, best = np.sort(outputs, axis=1)[:, -2:].T[:, :, None]
    return np.asarray(outputs - np.where(outputs == best, second, best))


def scored_class(model: Model) -> int | None:
    """Of two classes, the one that gets all the points, if one does."""
    if model.link != "softmax" or len(model.outputs) != 2:
        return None
    scored = {at for block in model.blocks for r in block.with_default for at in spoken(r.outcome)}
    return scored.pop() if len(scored) == 1 else None


def predictions(model: Model, scores: Scores) -> NDArray[Any]:
    decided = decide(model, scores)
    if model.picks_one:
        decided = label_array(model.outputs)[decided]
    elif model.task == "labels":
        decided = decided.astype(np.int64)
    elif model.task == "anomaly":
        decided = np.where(decided, -1, 1)
    return scores.per_row(decided)


def totals(model: Model, scores: Scores) -> Floats:
    """Each row's anomaly score."""
    if model.task != "anomaly":
        raise IfthenError("Only detectors give anomaly scores.")
    return scores.unshifted().ravel()


def probabilities(model: Model, scores: Scores) -> Floats:
    if not model.has_probabilities:
        raise IfthenError("Rules for a number, an action or anomalies give no probabilities.")
    if scores.chances is not None:
        return scores.chances
    outputs = scores.unshifted()
    if model.link == "logistic":
        return scores.per_row(np.exp(-np.logaddexp(0, -outputs)))
    if model.task == "labels":
        return scores.per_row(outputs.clip(0, 1))
    return scores.per_row(as_shares(outputs, model.link == "softmax"))


def favoured(model: Model, block: Block, rule: Rule) -> int:
    """The output that a rule speaks for: for classes, the one that it decides or moves most."""
    can_decide = block.combine == "first" or (block.combine == "vote" and None not in rule.outcome)
    if model.task == "class" and len(model.blocks) == 1 and can_decide:
        return int(decide(model, Scores(np.array([[n or 0.0 for n in rule.outcome]])))[0])
    if block.combine != "add" or not model.has_probabilities:
        return int(np.argmax([-np.inf if number is None else number for number in rule.outcome]))
    points = np.array([number or 0.0 for number in rule.outcome])
    # Of two classes, points against one are points for the other. Of more, they favour none.
    are_rivals = len(points) == 2 and (model.task == "class" or bool(block.sets))
    return int(np.argmax(points if are_rivals or not rule.conditions else np.abs(points)))


def label_array(labels: tuple[Label, ...]) -> NDArray[Any]:
    one_type = len({type(label) for label in labels}) == 1 and not isinstance(labels[0], str)
    return np.array(labels, dtype=None if one_type else object)
