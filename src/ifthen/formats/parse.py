"""Reading the text form, inferring whatever a person writing by hand may leave out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from ifthen.formats import phrases
from ifthen.formats.grammar import name_of, syntax_tree
from ifthen.formats.parse_conditions import ConditionReader
from ifthen.formats.parse_outcomes import OutcomeReader, label_of, labels_named
from ifthen.messages import IfthenError
from ifthen.rules.model import ANOMALY, Block, Label, Model, Rule, Task
from ifthen.rules.schema import Schema
from ifthen.rules.scoring import favoured

# Every rule holds a number for every class, so a short text can describe a huge model.
MOST_OUTCOMES = 50_000_000


def with_lines(text: str) -> tuple[Model, tuple[int, ...]]:
    """The model, and the line on which each of its rules begins."""
    header, settings, written = _parts(text)
    model = _ModelReader(*_heading(header, written)).model(settings, written)
    nodes = (node for block in written for node in _rule_nodes(block))
    return model, tuple(node.meta.line for node in nodes if node.data == "rule")


def additions(text: str, model: Model, block: Block) -> tuple[list[Rule], Rule | None, Schema]:
    """More rules for a block, its new default if the text has one, and the schema with them."""
    header, settings, (node, *others) = _parts(text)
    has_more = header or others or any(each.data != "column" for each in settings.children)
    if has_more or node.data != "unnamed":
        raise IfthenError("Only rules, a default and 'column' lines can be added.")
    reader = _ModelReader(model.task, model.target, model.outputs, model.schema)
    return reader.additions(model, block, settings, node)


def _parts(text: str) -> tuple[Any, Any, list[Any]]:
    """The header if there is one, the settings and the blocks."""
    header, settings, *blocks = syntax_tree(text).children
    written = [block for block in blocks if block is not None]
    if not written:
        raise IfthenError("There are no rules in this text.")
    return header, settings, written


@contextmanager
def _at(node: Any) -> Iterator[None]:
    """Say on which line a problem lies."""
    try:
        yield
    except (ValueError, OverflowError) as error:
        problem = str(error) if str(error).endswith(("?", ".")) else f"{error}."
        raise IfthenError(f"Line {node.meta.line}: {problem}") from error


def _rule_nodes(block: Any) -> list[Any]:
    return [n for n in block.children if getattr(n, "data", "") in ("base", "rule", "default")]


def _check_size(blocks: list[Any], n_outputs: int) -> None:
    n_outcomes = 0
    for block in blocks:
        sets = block.children[0] if block.data == "block" else None
        n_outcomes += max(len(_rule_nodes(block)), 1) * (len(sets.children) if sets else n_outputs)
    if n_outcomes > MOST_OUTCOMES:
        raise IfthenError(
            f"Rules times classes come to {n_outcomes:,}, over the limit of {MOST_OUTCOMES:,}; "
            "if the rules give a number, begin with 'predict number'."
        )


def _heading(header: Any, blocks: list[Any]) -> tuple[Task, str | None, tuple[Label, ...]]:
    """The task, the target and the outputs."""
    has_sets = any(next(block.find_data("set"), None) for block in blocks)
    implied = ("labels" if has_sets else "class", None, None)
    written, name, listed = header.children if header else implied
    task: Any = written.lower()
    with _at(header or blocks[0]):
        target = None if name is None else name_of(name)
        if task in ("number", "anomaly"):
            return task, target, (ANOMALY if task == "anomaly" else target or "number",)
        if listed is not None:
            return task, target, tuple(map(label_of, listed.children))
        if not (named := {label for block in blocks for label in labels_named(block)}):
            raise IfthenError(f"Say what the rules predict, as in 'predict {task} NAME: a, b'.")
        return task, target, tuple(sorted(named, key=lambda one: (isinstance(one, str), one)))


class _ModelReader:
    def __init__(
        self,
        task: Task,
        target: str | None,
        outputs: tuple[Label, ...],
        known: Schema | None = None,
    ) -> None:
        self._task, self._target, self._outputs = task, target, outputs
        self._conditions = ConditionReader(known)
        # Each outcome that names its class, to be checked against the class that it decides.
        self._claims: list[tuple[Any, int, Rule]] = []

    def additions(
        self, model: Model, block: Block, settings: Any, node: Any
    ) -> tuple[list[Rule], Rule | None, Schema]:
        for line in settings.children:
            with _at(line):
                self._conditions.declare(*line.children)
        outcomes = OutcomeReader(self._task, self._outputs)
        outcomes.sets = block.sets
        rules, default = self._rules(node, block.combine, outcomes, model.has_confidence)
        self._check_claims(model)
        return rules, default, self._conditions.schema()

    def model(self, settings: Any, written: list[Any]) -> Model:
        link: Any = "none"
        cutoffs: dict[int, float] = {}
        outcomes = OutcomeReader(self._task, self._outputs)
        for node in settings.children:
            with _at(node):
                if node.data == "column":
                    self._conditions.declare(*node.children)
                elif node.data == "link":
                    link = node.children[0].lower()
                else:
                    cutoffs[outcomes.position(node.children[0])] = float(node.children[1])
        _check_size(written, len(self._outputs))
        blocks = tuple(map(self._block, written))
        schema, cuts = self._conditions.schema(), outcomes.spread(cutoffs) if cutoffs else ()
        model = Model(schema, self._task, self._target, self._outputs, blocks, link, cuts)
        self._check_claims(model)
        return model

    def _block(self, node: Any) -> Block:
        parts = _rule_nodes(node)
        has_base = bool(parts) and parts[0].data == "base"
        implied = "add" if has_base or self._task == "anomaly" else "first"
        sets, combine = node.children[:2] if node.data == "block" else (None, implied)
        way: Any = combine.lower()
        with _at(node):
            outcomes = OutcomeReader(self._task, self._outputs, sets)
        rules, default = self._rules(node, way, outcomes)
        if default is None and way != "add":
            raise IfthenError(f"Line {node.meta.end_line}: the rules need an 'else' at the end.")
        return Block(way, tuple(rules), default or Rule((), outcomes.spread({})), outcomes.sets)

    def _rules(
        self, node: Any, way: str, outcomes: OutcomeReader, is_graded: bool = False
    ) -> tuple[list[Rule], Rule | None]:
        """Where the other rules have confidences, one without is as confident as it is sure."""
        rules, default = [], None
        for part in _rule_nodes(node):
            with _at(part):
                if part.data != "rule" and (part.data == "base") != (way == "add"):
                    raise IfthenError("Rules that add have a 'base', and others have an 'else'.")
                rule = self._rule(part, way, outcomes)
            if is_graded and not rule.confidence:
                rule = replace(rule, confidence=rule.outcome)
            if part.data == "rule":
                rules.append(rule)
            else:
                default = rule
        return rules, default

    def _rule(self, node: Any, way: str, outcomes: OutcomeReader) -> Rule:
        *conditions, outcome, weight, confidence = node.children
        tests = self._conditions.conditions(conditions[0]) if conditions else ()
        confidences = outcomes.outcome(confidence) if confidence else ()
        rule = Rule(tests, outcomes.outcome(outcome), float(weight or 1), confidence=confidences)
        if rule.weight <= 0 or (rule.weight != 1 and way != "vote"):
            raise IfthenError("Only votes have weights, and a rule's weight must be above 0.")
        if outcome.data == "shares" and self._task == "class":
            self._claims.append((node, outcomes.position(outcome.children[0]), rule))
            if way == "add":
                # A bare class gets a point, and the rule is silent on the others.
                return replace(rule, outcome=tuple(share or None for share in rule.outcome))
        return rule

    def _check_claims(self, model: Model) -> None:
        for node, claimed, rule in self._claims if model.is_list else ():
            decided = favoured(model, model.blocks[0], rule)
            if decided != claimed:
                named, actual = (phrases.label(self._outputs[i]) for i in (claimed, decided))
                raise IfthenError(
                    f"Line {node.meta.line}: the rule says {named}, but its percentages decide "
                    f"{actual}; change them, or {'the' if model.cutoffs else 'set a'} cut-off."
                )
