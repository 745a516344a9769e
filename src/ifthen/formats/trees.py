"""A model's tree, as indented text and for Graphviz."""

from collections.abc import Iterator

from ifthen.formats.phrases import Phrases
from ifthen.formats.text import wrap
from ifthen.rules.conditions import merge
from ifthen.rules.model import Model
from ifthen.rules.tree import Node, Tree, conjuncts

_BOX_WIDTH = 40
_ROOT = "all rows"


class TreeView:
    """The tree whose leaves are a rule set's rules. `str(tree)` draws it."""

    def __init__(self, model: Model, tree: Tree) -> None:
        self._model, self._tree, self._phrases = model, tree, Phrases(model)

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Each with its `depth` and the `condition` that leads to it; parents come first."""
        return self._tree.nodes

    @property
    def n_leaves(self) -> int:
        return sum(self._tree.are_leaves())

    @property
    def n_internal_nodes(self) -> int:
        return len(self.nodes) - self.n_leaves

    @property
    def depth(self) -> int:
        return max(node.depth for node in self.nodes)

    def to_graphviz(self) -> str:
        """The tree in the DOT language."""
        lines = ["digraph tree {", "  rankdir=LR", '  node [shape=box, style="rounded"]']
        parents: list[int] = []
        for number, (depth, test, outcome) in enumerate(self._labels()):
            text = "\\l".join(_escaped(line) for line in (*_lines(test), outcome) if line)
            style = ', style="rounded,filled"' if outcome else ""
            lines.append(f'  n{number} [label="{text or _ROOT}\\l"{style}]')
            parents[depth:] = [number]
            lines += [f"  n{parents[-2]} -> n{number}"] if depth else []
        return "\n".join([*lines, "}"])

    def __repr__(self) -> str:
        (_, _, at_root), *labels = self._labels()
        return "\n".join(
            "|   " * (depth - 1) + " ".join(filter(None, (test, outcome)))
            for depth, test, outcome in labels or [(1, _ROOT, at_root)]
        )

    def _labels(self) -> Iterator[tuple[int, str, str]]:
        """Each node's depth and condition, and its outcome if it is a leaf."""
        block = self._model.blocks[0]
        outcomes = (f"then {self._phrases.outcome(block, rule)}" for rule in block.with_default)
        for node, is_leaf in zip(self.nodes, self._tree.are_leaves(), strict=True):
            yield node.depth, self._test(node), next(outcomes) if is_leaf else ""

    def _test(self, node: Node) -> str:
        if node.condition is None:
            return "otherwise" if node.depth else ""
        return " and ".join(map(self._phrases.condition, merge(conjuncts(node.condition))))


def _lines(test: str) -> list[str]:
    return wrap([test], _BOX_WIDTH).split("\n")


def _escaped(text: str) -> str:
    # Graphviz reads character entities, such as &lt;, even between quotes.
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
