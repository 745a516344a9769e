"""A model's answers as formulas. They follow `rules/scoring.py` step for step, on whole numbers."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from ifthen.data.raw import as_text
from ifthen.formats.export.terms import Call, Compare, Match, Step, Term, combined, first
from ifthen.formats.figures import numbered_rules
from ifthen.messages import IfthenError
from ifthen.rules import scoring
from ifthen.rules.combining import outcome_matrix, shift_for
from ifthen.rules.decimals import places, shifted
from ifthen.rules.model import Block, Label, Model

# Beyond this, an exponential overflows or underflows, which some databases refuse.
_GREATEST_POWER = 700.0


class Formulas:
    def __init__(self, model: Model, steps: dict[str, Term] | None = None) -> None:
        self._model, self.steps = model, {} if steps is None else steps
        self._shift = shift_for(*model.blocks)
        self._names = list(map(as_text, model.outputs))

    def columns(self, probabilities: bool, reasons: bool) -> dict[str, Term]:
        """What `ifthen predict` adds to a table, under the same names."""
        columns = {"prediction": self.prediction}
        if probabilities and self._model.task == "anomaly":
            columns["score"] = self.score
        elif probabilities and not self._model.has_probabilities:
            raise IfthenError("Rules for a number or an action give no probabilities.")
        elif probabilities:
            columns |= self._by_output("prediction", self.flags if self._has_labels else ())
            columns |= self._by_output("probability", self.probabilities)
            columns |= self._by_output("confidence", self.confidences)
        return columns | ({"rules": self.reasons} if reasons else {})

    @cached_property
    def prediction(self) -> Term:
        """Labels are listed in one text, and an alarm is -1."""
        model = self._model
        if self._has_labels:
            mark = " | " if any(";" in name for name in self._names) else "; "
            pairs = zip(self.flags, self._names, strict=True)
            given = (Match(flag, ((1, mark + name),), "") for flag, name in pairs)
            return Call("rest", (combined("join", given), len(mark)))
        if model.is_list:
            return self._by_rule(scoring.predictions)[0]
        if model.task == "number":
            return self.score
        cutoffs = [None if cut is None else shifted(cut, self._shift) for cut in model.cutoffs]
        if model.task == "anomaly":
            return first([(Compare(self._totals[0], ">=", cutoffs[0] or 0.0), -1)], 1)
        return self._chosen_class(cutoffs or [None] * len(model.outputs))

    @cached_property
    def flags(self) -> list[Term]:
        """1 or 0 for each label."""
        model = self._model
        if model.is_list:
            return [self.named("label", flag) for flag in self._by_rule(scoring.predictions)]
        if model.chooses_sets:
            tests = [Compare(own, ">", bar) for own, bar in self._votes(self._ballots, 0.5)]
        else:
            even = 0.0 if model.link == "logistic" else 0.5
            cutoffs = (
                even if cut is None else cut for cut in model.cutoffs or [None] * len(self._totals)
            )
            pairs = zip(self._totals, cutoffs, strict=True)
            tests = [Compare(total, ">=", shifted(cut, self._shift)) for total, cut in pairs]
        return [self.named("label", first([(test, 1)], 0)) for test in tests]

    @cached_property
    def probabilities(self) -> list[Term]:
        model = self._model
        if model.is_list:
            return self._by_rule(scoring.probabilities)
        if model.chooses_sets:
            votes = self._votes(self._expected_ballots, 1)
            if model.link == "calibrated":
                return [_share(own, combined("+", (own, bar)), 0.0) for own, bar in votes]
            return [_share(own, bar, 0.0) for own, bar in votes]
        if model.link == "logistic":
            return [self._shares([0.0, total], True)[1] for total in self._totals]
        if self._has_labels:
            return [_clipped(self._unshifted(total), 0.0, 1.0) for total in self._totals]
        return self._shares(self._totals, model.link == "softmax")

    @property
    def score(self) -> Term:
        return self._unshifted(self._totals[0])

    @property
    def _has_labels(self) -> bool:
        return self._model.task == "labels"

    @property
    def confidences(self) -> list[Term]:
        if not self._model.has_confidence:
            return []
        return Formulas(scoring.confidence_model(self._model), self.steps).probabilities

    @property
    def reasons(self) -> Term:
        """The numbers of the rules that act, between spaces."""
        parts: list[Term] = []
        numbers = (number for number, _, _ in numbered_rules(self._model) if number)
        for block in self._model.blocks:
            arms = [(rule.conditions, f" {next(numbers)}") for rule in block.rules]
            if block.combine == "first":
                parts.append(first(arms, " 0" if self._model.is_list else ""))
            else:
                parts += [first([arm], "") for arm in arms]
        return Call("rest", (combined("join", parts), 1))

    def _by_output(self, kind: str, terms: Sequence[Term]) -> dict[str, Term]:
        return {f"{kind}_{name}": term for name, term in zip(self._names, terms, strict=False)}

    def named(self, kind: str, term: Term) -> Term:
        if isinstance(term, Label | Step):
            return term
        self.steps[name := f"{kind}_{len(self.steps) + 1}"] = term
        return Step(name)

    def _unshifted(self, term: Term) -> Term:
        return Call("/", (term, 10.0**self._shift))

    def _by_rule(self, answer: Callable[[Model, scoring.Scores], Any]) -> list[Term]:
        """In a list, each rule's answers are known beforehand."""
        (block,) = self._model.blocks
        answers = answer(self._model, scoring.Scores(outcome_matrix(block.with_default)))
        return [_listed(block, own) for own in answers.reshape(len(answers), -1).T.tolist()]

    @cached_property
    def _totals(self) -> list[Term]:
        by_block = zip(*map(self._outputs, self._model.blocks), strict=True)
        return [self.named("total", combined("+", parts)) for parts in by_block]

    def _outputs(self, block: Block) -> list[Term]:
        by_output = outcome_matrix(block.with_default, self._shift).T.tolist()
        if block.combine == "first":
            return [_listed(block, own) for own in by_output]
        if block.combine == "add":
            return [combined("+", [own[-1], *_where(block, own)]) for own in by_output]
        shift, outputs = places(rule.weight for rule in block.rules), []
        wholes: dict[tuple[float, ...], Term] = {}
        for at, own in enumerate(by_output):
            says = [shifted(r.weight, shift) * (r.outcome[at] is not None) for r in block.rules]
            weighted = [say * outcome for say, outcome in zip(says, own, strict=False)]
            if (key := tuple(says)) not in wholes:
                wholes[key] = self.named("weight", combined("+", _where(block, says)))
            whole = wholes[key]
            outputs.append(_share(combined("+", _where(block, weighted)), whole, own[-1]))
        return outputs

    def _chosen_class(self, cutoffs: list[float | None]) -> Term:
        """The first class that reaches its cut-off, or else the greatest of those without one."""
        totals, classes, arms = self._totals, self._model.outputs, []
        for at, cutoff in enumerate(cutoffs):
            if cutoff is not None:
                rival = combined("max", [*totals[:at], *totals[at + 1 :]])
                lead = (
                    Call("-", (totals[at], rival)) if self._model.link == "softmax" else totals[at]
                )
                arms.append((Compare(lead, ">=", cutoff), classes[at]))
        free = [at for at, cutoff in enumerate(cutoffs) if cutoff is None]
        return first(arms, _greatest([totals[at] for at in free], [classes[at] for at in free]))

    def _shares(self, totals: Sequence[Term], by_softmax: bool) -> list[Term]:
        if by_softmax:
            return [
                Call("/", (1.0, combined("+", (self._odds(other, own) for other in totals))))
                for own in totals
            ]
        parts = [self.named("part", Call("max", (total, 0.0))) for total in totals]
        whole = self.named("whole", combined("+", parts))
        return [_share(part, whole, 1 / len(parts)) for part in parts]

    def _odds(self, total: Term, other: Term) -> Term:
        if total == other:
            return 1.0
        lead = self._unshifted(Call("-", (total, other)))
        return Call("exp", (_clipped(lead, -_GREATEST_POWER, _GREATEST_POWER),))

    @cached_property
    def _set_totals(self) -> list[list[Term]]:
        return [[self.named("total", t) for t in self._outputs(b)] for b in self._model.blocks]

    def _ballots(self, at: int) -> list[Term]:
        """For each of a block's sets, 1 if it is chosen."""
        block, positions = self._model.blocks[at], range(len(self._model.blocks[at].sets))
        if block.combine == "first":
            choice = _listed(block, outcome_matrix(block.with_default).argmax(axis=1).tolist())
        else:
            choice = _greatest(self._set_totals[at], positions)
        choice = self.named("choice", choice)
        return [Match(choice, ((position, 1.0),), 0.0) for position in positions]

    def _expected_ballots(self, at: int) -> list[Term]:
        shares = self._shares(self._set_totals[at], self._model.blocks[at].combine == "add")
        return [self.named("share", share) for share in shares]

    def _votes(self, ballots: Callable[[int], list[Term]], part: float) -> list[tuple[Term, Term]]:
        """For each label: its votes, and those of the empty set or a part of its blocks."""
        model = self._model
        cast = [
            (members, ballot)
            for at, block in enumerate(model.blocks)
            for members, ballot in zip(block.sets, ballots(at), strict=True)
        ]
        against = self.named("votes", combined("+", (b for members, b in cast if not members)))
        offered = [label for block in model.blocks for label in block.labels]
        return [
            (
                self.named("votes", combined("+", (b for members, b in cast if label in members))),
                against if model.link == "calibrated" else part * offered.count(label),
            )
            for label in range(len(model.outputs))
        ]


def _listed(block: Block, values: Sequence[Term]) -> Term:
    return first(zip((rule.conditions for rule in block.rules), values, strict=False), values[-1])


def _where(block: Block, values: Sequence[float]) -> list[Term]:
    return [first([(r.conditions, v)], 0.0) for r, v in zip(block.rules, values, strict=False)]


def _greatest(totals: Sequence[Term], values: Sequence[Term]) -> Term:
    """A tie goes to the first."""
    if len(totals) <= 2:
        return first([(Compare(totals[-1], ">", totals[0]), values[-1])], values[0])
    return Match(
        Call("max", tuple(totals)), tuple(zip(totals[:-1], values, strict=False)), values[-1]
    )


def _share(part: Term, whole: Term, otherwise: float) -> Term:
    if whole == 0:
        return otherwise
    return first([(Compare(whole, ">", 0.0), Call("/", (part, whole)))], otherwise)


def _clipped(term: Term, least: float, most: float) -> Term:
    return Call("min", (Call("max", (term, least)), most))
