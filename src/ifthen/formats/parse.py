"""Reading the text form, inferring whatever a person writing by hand may leave out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ifthen.formats import phrases
from ifthen.formats.grammar import name_of, syntax_tree
from ifthen.formats.parse_conditions import ConditionReader
from ifthen.formats.parse_outcomes import OutcomeReader, label_of, labels_named
from ifthen.messages import IfthenError
from ifthen.rules.model import ANOMALY, Block, Label, Model, Rule
from ifthen.rules.scoring import favoured


def from_text(text: str) -> Model:
    return with_lines(text)[0]


def with_lines(text: str) -> tuple[Model, tuple[int, ...]]:
    """The model, and the line on which each of its rules begins."""
    header, settings, written = parts_of(text)
    model = _ModelReader(header, written).model(settings, written)
    nodes = (node for block in written for node in rule_nodes(block))
    return model, tuple(node.meta.line for node in nodes if node.data == "rule")


def parts_of(text: str) -> tuple[Any, Any, list[Any]]:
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


def rule_nodes(block: Any) -> list[Any]:
    return [n for n in block.children if getattr(n, "data", "") in ("base", "rule", "default")]


class _ModelReader:
    def __init__(self, header: Any, blocks: list[Any]) -> None:
        self._conditions = ConditionReader()
        # Each outcome that names its class, to be checked against the class that it decides.
        self._claims: list[tuple[Any, int, Rule]] = []
        has_sets = any(next(block.find_data("set"), None) for block in blocks)
        implied = ("labels" if has_sets else "class", None, None)
        task, target, outputs = header.children if header else implied
        self._task: Any = task.lower()
        with _at(header or blocks[0]):
            self._target = None if target is None else name_of(target)
            self._outputs = self._read_outputs(outputs, blocks)

    def _read_outputs(self, listed: Any, blocks: list[Any]) -> tuple[Label, ...]:
        if self._task == "number":
            return (self._target or "number",)
        if self._task == "anomaly":
            return (ANOMALY,)
        if listed is not None:
            return tuple(map(label_of, listed.children))
        named = {label for block in blocks for label in labels_named(block)}
        return tuple(sorted(named, key=lambda label: (isinstance(label, str), label)))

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
        blocks = tuple(map(self._block, written))
        schema, cuts = self._conditions.schema(), outcomes.spread(cutoffs) if cutoffs else ()
        model = Model(schema, self._task, self._target, self._outputs, blocks, link, cuts)
        self._check_claims(model)
        return model

    def _block(self, node: Any) -> Block:
        parts = rule_nodes(node)
        has_base = bool(parts) and parts[0].data == "base"
        implied = "add" if has_base or self._task == "anomaly" else "first"
        sets, combine = node.children[:2] if node.data == "block" else (None, implied)
        way: Any = combine.lower()
        with _at(node):
            outcomes = OutcomeReader(self._task, self._outputs, sets)
        rules, default = [], None
        for part in parts:
            with _at(part):
                if part.data == "rule":
                    rules.append(self._rule(part, outcomes))
                elif (part.data == "base") == (way == "add"):
                    default = self._rule(part, outcomes)
                else:
                    raise IfthenError("Rules that add have a 'base', and others have an 'else'.")
        if default is None and way != "add":
            raise IfthenError(f"Line {node.meta.end_line}: the rules need an 'else' at the end.")
        return Block(way, tuple(rules), default or Rule((), outcomes.spread({})), outcomes.sets)

    def _rule(self, node: Any, outcomes: OutcomeReader) -> Rule:
        *conditions, outcome, weight, confidence = node.children
        tests = self._conditions.conditions(conditions[0]) if conditions else ()
        confidences = outcomes.outcome(confidence) if confidence else ()
        rule = Rule(tests, outcomes.outcome(outcome), float(weight or 1), confidence=confidences)
        if outcome.data == "shares" and self._task == "class":
            self._claims.append((node, outcomes.position(outcome.children[0]), rule))
        return rule

    def _check_claims(self, model: Model) -> None:
        for node, claimed, rule in self._claims if model.is_list else ():
            decided = favoured(model, model.blocks[0], rule)
            if decided != claimed:
                named, actual = (phrases.label(self._outputs[i]) for i in (claimed, decided))
                raise IfthenError(
                    f"Line {node.meta.line}: the rule says {named}, but its percentages decide "
                    f"{actual}; change them, or set a cut-off."
                )
