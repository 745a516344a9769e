"""Formulas as a Python module that needs only the standard library."""

import inspect
from collections.abc import Iterable, Iterator

from ifthen.data.readings import GAP_MARKERS
from ifthen.data.typist import TRUTH
from ifthen.formats.export import python_readers
from ifthen.formats.export.formulas import Formulas
from ifthen.formats.export.spellings import Spellings, gap_values
from ifthen.formats.export.terms import Call, Compare, First, Match, Step, Term, uses_of
from ifthen.rules import schema
from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Missing
from ifthen.rules.model import Model
from ifthen.rules.schema import Column, category_key
from ifthen.version import VERSION

_HEADER = (
    '''"""Rules exported by ifthen {version}. A row is a mapping from column names to values."""'''
)
_PURPOSES = {
    "class": "The row's class.",
    "number": "The row's number.",
    "action": "The action to take.",
    "anomaly": "-1 for an alarm, and otherwise 1.",
}


def to_python(model: Model) -> str:
    """Users' text reaches the module only through `ascii`, so it stays text."""
    formulas, writer = Formulas(model), _Writer(model)
    entries = list(_entries(model, formulas))
    needed = uses_of((term for _, _, terms in entries for term in terms.values()), formulas.steps)
    parts = [_HEADER.format(version=VERSION) + "\n\n" + _imports()]
    for name, purpose, terms in entries:
        parts.append(writer.entry(name, purpose, terms, uses_of(terms.values(), formulas.steps)))
    parts += [writer.function(name, formulas.steps[name]) for name in needed]
    return "\n\n\n".join([*parts, writer.reading(), _readers()]) + "\n"


def _entries(model: Model, formulas: Formulas) -> Iterator[tuple[str, str, dict[object, Term]]]:
    """Each public function's name and purpose, and what it gives: one value, or one by output."""

    def each(kind: str, terms: list[Term]) -> dict[object, Term]:
        return {o: formulas.named(kind, t) for o, t in zip(model.outputs, terms, strict=True)}

    def one(kind: str, term: Term) -> dict[object, Term]:
        return {None: formulas.named(kind, term)}

    if model.task == "labels":
        yield "predict", "For each label, 1 if it is given.", each("label", formulas.flags)
    else:
        yield "predict", _PURPOSES[model.task], one("prediction", formulas.prediction)
    if model.has_probabilities:
        yield "predict_proba", "Each probability.", each("probability", formulas.probabilities)
    if model.has_confidence:
        yield "predict_confidence", "Each confidence.", each("confidence", formulas.confidences)
    if model.task == "anomaly":
        yield "anomaly_score", "The higher, the more abnormal.", one("score", formulas.score)
    yield "rules", "The numbers of the rules that act.", one("rules", formulas.reasons)


def _imports() -> str:
    source = inspect.getsource(python_readers)
    standard = source[source.index("import math") : source.index("from ifthen")]
    return standard.rstrip()


def _readers() -> str:
    source = inspect.getsource(python_readers)
    constants = f"TRUTH = {TRUTH!r}\nWHOLE_NUMBER = re.compile({schema.WHOLE_NUMBER.pattern!r})\n"
    constants += f"GAP_MARKERS = {sorted(GAP_MARKERS)!a}\n"
    readers = source[source.index("_NOTHING =") :].rstrip()
    return f"{inspect.getsource(category_key)}\n\n{constants}{readers}"


class _Writer:
    def __init__(self, model: Model) -> None:
        self._columns, self._tested = model.schema.by_name(), model.tested_columns()
        self._spellings = Spellings(model)

    def entry(
        self, name: str, purpose: str, terms: dict[object, Term], steps: Iterable[str]
    ) -> str:
        lines = [f"def {name}(row):", f'"""{purpose}"""', "x, y = _read(row), {}"]
        lines += [f"y[{step!r}] = _{step}(x, y)" for step in steps]
        listed = "".join(f"\n        {key!a}: {self._term(term)}," for key, term in terms.items())
        lines.append(
            f"return {self._term(terms[None])}" if None in terms else f"return {{{listed}\n    }}"
        )
        return "\n    ".join(lines)

    def function(self, name: str, term: Term) -> str:
        """Statements, since Python limits how deeply an expression may nest."""
        lines = [f"def _{name}(x, y):"]
        if isinstance(term, Match):
            lines.append(f"subject = {self._term(term.subject)}")
            tests = [f"subject == {self._term(key)}" for key, _ in term.arms]
        elif isinstance(term, First):
            tests = [self._holds(test) for test, _ in term.arms]
        else:
            return "\n    ".join([*lines, f"return {self._term(term)}"])
        for test, (_, value) in zip(tests, term.arms, strict=True):
            lines += [f"if {test}:", f"    return {self._term(value)}"]
        return "\n    ".join([*lines, f"return {self._term(term.otherwise)}"])

    def reading(self) -> str:
        listed = "".join(
            f"\n        {c.name!a}: {_reader(c, self._spellings)}," for c in self._tested
        )
        return f"def _read(row):\n    return {{{listed}\n    }}"

    def _term(self, term: Term) -> str:
        if isinstance(term, Step):
            return f"y[{term.name!r}]"
        if isinstance(term, Call):
            return self._call(term.function, list(map(self._term, term.arguments)))
        if isinstance(term, First):
            arms = [(self._holds(test), value) for test, value in term.arms]
        elif isinstance(term, Match):
            arms = [(f"{self._term(term.subject)} == {self._term(k)}", v) for k, v in term.arms]
        else:
            return ascii(term)
        if len(arms) == 1:
            return f"({self._term(arms[0][1])} if {arms[0][0]} else {self._term(term.otherwise)})"
        pairs = "".join(f"\n        ({test}, {self._term(value)})," for test, value in arms)
        return f"first([{pairs}\n    ], {self._term(term.otherwise)})"

    def _call(self, function: str, arguments: list[str]) -> str:
        if function in ("-", "/"):
            return f"({arguments[0]} {function} {arguments[1]})"
        if function == "rest":
            return f"{arguments[0]}[{arguments[1]}:]"
        if function in ("+", "join"):
            listed = "".join(f"\n        {argument}," for argument in arguments)
            return f"{'sum' if function == '+' else repr('') + '.join'}([{listed}\n    ])"
        return f"{'math.' * (function == 'exp')}{function}({', '.join(arguments)})"

    def _holds(self, test: tuple[Condition, ...] | Compare) -> str:
        if isinstance(test, Compare):
            return f"{self._term(test.left)} {test.sign} {self._term(test.right)}"
        return " and ".join(map(self._condition, test))

    def _condition(self, test: Condition) -> str:
        """A gap is NaN among numbers and dates, and so fails every comparison; else it is None."""
        if isinstance(test, AtLeast):
            return f"sum([{', '.join(map(self._condition, test.tests))}]) >= {test.least}"
        column, value = self._columns[test.column], f"x[{test.column!a}]"
        gap = f"math.isnan({value})" if column.is_ordered else f"{value} is None"
        if isinstance(test, Missing):
            return f"not {gap}" if test.negated else gap
        if isinstance(test, Category):
            keys = [category_key(each, column.exact_case) for each in test.values]
            listed = ", ".join(map(ascii, [*keys, *[None] * (test.negated != test.or_missing)]))
            return f"{value} {'not ' * test.negated}in {{{listed}}}"
        known = _within(value, test)
        return f"({known} or {gap})" if test.or_missing else known


def _within(value: str, test: Interval) -> str:
    below = f" <{'=' * test.high_closed} {test.high!r}"
    if test.low is None:
        return value + below
    if test.high is None:
        return f"{value} >{'=' * test.low_closed} {test.low!r}"
    return f"{test.low!r} <{'=' * test.low_closed} {value}{below}"


def _reader(column: Column, spellings: Spellings) -> str:
    cell = f"read_cell(row, {column.name!a})"
    if column.kind == "boolean":
        return f"read_boolean({cell}, {[category_key(code) for code in column.missing]!a})"
    if column.kind == "category":
        gaps = [category_key(code, column.exact_case) for code in column.missing]
        typed = spellings.typed(column.name)
        return f"read_category({cell}, {gaps!a}, {column.exact_case}, {typed!a})"
    spelling = column.date_order if column.kind == "date" else column.decimal
    codes = [*gap_values(column), *(code.strip().lower() for code in column.missing)]
    return f"read_{column.kind}({cell}, {codes!a}, {spelling!r})"
