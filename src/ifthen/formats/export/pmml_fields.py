"""PMML's fields: the inputs, their tidied values, and formulas on those."""

from functools import partial
from xml.etree.ElementTree import Element

from ifthen.data.raw import as_text
from ifthen.data.readings import GAP_MARKERS
from ifthen.formats.export.spellings import Spellings, gap_values
from ifthen.formats.export.terms import Call, Compare, First, Match, Step, Term
from ifthen.formats.phrases import date, number
from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Missing
from ifthen.rules.model import Label, Model
from ifthen.rules.schema import BOOLEANS, Column

_TYPES = {bool: "boolean", int: "integer", float: "double", str: "string"}
_SIGNS = {">": "greaterThan", ">=": "greaterOrEqual", "<": "lessThan", "<=": "lessOrEqual"}
_FUNCTIONS = {"+": "sum", "join": "concat"}
_DEEPEST = 40
_DATE_PARTS = {"dmy": "$3-$2-$1", "mdy": "$3-$1-$2"}


def element(tag: str, *children: Element, **attributes: str) -> Element:
    made = Element(tag, attributes)
    made.extend(children)
    return made


def value_type(value: Label) -> str:
    return _TYPES[type(value)]


def _apply(function: str, *arguments: Element) -> Element:
    return element("Apply", *arguments, function=function)


def _constant(value: Label, kind: str | None = None) -> Element:
    made = element("Constant", dataType=kind or value_type(value))
    made.text = as_text(value)
    return made


def _replace(value: Element, pattern: str, by: str) -> Element:
    return _apply("replace", value, _constant(pattern), _constant(by))


def _if_known(field: str, value: Element) -> Element:
    """Functions on text refuse a gap."""
    return _apply("if", _apply("isNotMissing", element("FieldRef", field=field)), value)


class Fields:
    def __init__(self, model: Model) -> None:
        self._columns, self._spellings = model.schema.by_name(), Spellings(model)
        self._taken = {column.name for column in model.tested_columns()}
        self.inputs: list[Element] = []
        self.mining: list[Element] = []
        self.derived: list[Element] = []
        # For each step, its field and that field's type.
        self._steps: dict[str, tuple[str, str]] = {}
        self._values = {column.name: self._read(column) for column in model.tested_columns()}

    def unused(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def derive(self, name: str, term: Term) -> None:
        kind = self._type_of(term)
        self._steps[name] = self._derived(name, self._term(term), kind), kind

    def field_for(self, term: Term) -> str:
        if isinstance(term, Step):
            return self._steps[term.name][0]
        return self._derived("constant", self._term(term), self._type_of(term))

    def output(self, name: str, term: Term) -> Element:
        return self._field(
            "OutputField", name, self._term(term), self._type_of(term), feature="transformedValue"
        )

    def predicate(self, conditions: tuple[Condition, ...]) -> Element:
        return _compound("and", list(map(self._predicate, conditions)))

    def _derived(self, name: str, expression: Element, kind: str) -> str:
        self.derived.append(self._field("DerivedField", name, expression, kind))
        return self.derived[-1].attrib["name"]

    def _field(self, tag: str, name: str, expression: Element, kind: str, **more: str) -> Element:
        optype = "categorical" if kind in ("string", "boolean") else "continuous"
        return element(
            tag, expression, name=self.unused(name), optype=optype, dataType=kind, **more
        )

    def _read(self, column: Column) -> str:
        """Declare an input, and return the field with its value."""
        is_number, name = column.kind == "number", column.name
        gaps = [*column.missing, *map(number, gap_values(column) if is_number else ()), "", " "]
        if column.kind != "category":
            gaps += sorted(
                {case for gap in GAP_MARKERS for case in (gap, gap.upper(), gap.title(), "NaN")}
            )
        values = (element("Value", value=gap, property="missing") for gap in dict.fromkeys(gaps))
        optype, kind = ("continuous", "double") if is_number else ("categorical", "string")
        self.inputs.append(element("DataField", *values, name=name, optype=optype, dataType=kind))
        self.mining.append(element("MiningField", name=name))
        if is_number:
            return name
        if column.kind == "date":
            return self._read_date(column, _apply("trimBlanks", element("FieldRef", field=name)))
        value = _apply("trimBlanks", _replace(element("FieldRef", field=name), r"[\s\u00a0]+", " "))
        if not column.exact_case:
            value = _replace(_apply("lowercase", value), r"(.)\.$", "$1")
        tidy = partial(
            element,
            "FieldRef",
            field=self._derived(f"{name} (tidy)", _if_known(name, value), "string"),
        )
        is_boolean = column.kind == "boolean"
        listed = self._spellings.of(name, BOOLEANS) if is_boolean else self._spellings.gaps(name)
        is_known = _apply("isIn" if is_boolean else "isNotIn", tidy(), *map(_constant, listed))
        return self._derived(
            f"{name} (value)", _if_known(name, _apply("if", is_known, tidy())), "string"
        )

    def _read_date(self, column: Column, value: Element) -> str:
        if column.date_order:
            value = _replace(
                value, r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4})", _DATE_PARTS[column.date_order]
            )
            value = _replace(value, r"(?<=[- ])(\d)(?!\d)", "0$1")
        value = _replace(_replace(value, " ", "T"), r"^([-\d]+)$", "$1T00:00:00")
        return self._derived(f"{column.name} (value)", _if_known(column.name, value), "dateTime")

    def _type_of(self, term: Term) -> str:
        if isinstance(term, Step):
            return self._steps[term.name][1]
        if isinstance(term, First | Match):
            return self._type_of(term.otherwise)
        if isinstance(term, Call):
            return "string" if term.function in ("join", "rest") else "double"
        return value_type(term)

    def _term(self, term: Term) -> Element:
        if isinstance(term, Step):
            return element("FieldRef", field=self._steps[term.name][0])
        if isinstance(term, Call):
            arguments = list(map(self._term, term.arguments))
            if term.function == "rest":
                return _replace(arguments[0], f"^.{{{term.arguments[1]}}}", "")
            return _apply(_FUNCTIONS.get(term.function, term.function), *arguments)
        if isinstance(term, First):
            arms = [(self._holds(test), value) for test, value in term.arms]
        elif isinstance(term, Match):
            subject = partial(element, "FieldRef", field=self.field_for(term.subject))
            arms = [
                (_apply("equal", subject(), self._term(key)), value) for key, value in term.arms
            ]
        else:
            return _constant(term)
        return self._first(arms, self._term(term.otherwise), self._type_of(term))

    def _first(self, arms: list[tuple[Element, Term]], result: Element, kind: str) -> Element:
        """Parsers limit how deeply elements nest, so a long list goes on in another field."""
        for depth, (test, value) in enumerate(reversed(arms), 1):
            result = _apply("if", test, self._term(value), result)
            if depth % _DEEPEST == 0:
                result = element(
                    "FieldRef",
                    field=self._derived(f"later rules {len(self.derived)}", result, kind),
                )
        return result

    def _holds(self, test: tuple[Condition, ...] | Compare) -> Element:
        if isinstance(test, Compare):
            return _apply(_SIGNS[test.sign], self._term(test.left), self._term(test.right))
        return _all(list(map(self._condition, test)))

    def _condition(self, test: Condition) -> Element:
        """True or false, and never missing."""
        if isinstance(test, AtLeast):
            ones = (
                _apply("if", self._condition(each), _constant(1), _constant(0))
                for each in test.tests
            )
            return _apply(
                "greaterOrEqual", _apply("sum", _constant(0), *ones), _constant(test.least)
            )
        value = partial(element, "FieldRef", field=self._values[test.column])
        if isinstance(test, Missing):
            return _apply("isNotMissing" if test.negated else "isMissing", value())
        if isinstance(test, Category):
            listed = map(_constant, self._spellings.of(test.column, test.values))
            known = _apply("isNotIn" if test.negated else "isIn", value(), *listed)
        else:
            kind = "dateTime" if self._columns[test.column].kind == "date" else "double"
            known = _all(
                [_apply(sign, value(), _constant(end, kind)) for sign, end in self._ends(test)]
            )
        return _apply("if", _apply("isMissing", value()), _constant(test.or_missing), known)

    def _ends(self, test: Interval) -> list[tuple[str, str]]:
        spell = _moment if self._columns[test.column].kind == "date" else number
        ends = (">" + "=" * test.low_closed, test.low), ("<" + "=" * test.high_closed, test.high)
        return [(_SIGNS[sign], spell(end)) for sign, end in ends if end is not None]

    def _predicate(self, test: Condition) -> Element:
        """On a gap, a comparison is unknown, and the rule does not fire."""
        if isinstance(test, AtLeast):
            field = self._derived(f"at least {len(self.derived)}", self._condition(test), "boolean")
            return element("SimplePredicate", field=field, operator="equal", value="true")
        simple = partial(element, "SimplePredicate", field=self._values[test.column])
        if isinstance(test, Missing):
            return simple(operator="isNotMissing" if test.negated else "isMissing")
        if isinstance(test, Category):
            operator, joint = ("notEqual", "and") if test.negated else ("equal", "or")
            listed = self._spellings.of(test.column, test.values)
            known = _compound(joint, [simple(operator=operator, value=each) for each in listed])
        else:
            known = _compound("and", [simple(operator=s, value=end) for s, end in self._ends(test)])
        return _compound("or", [known, *[simple(operator="isMissing")] * test.or_missing])


def _moment(seconds: float) -> str:
    return written if "T" in (written := date(seconds)) else f"{written}T00:00:00"


def _all(tests: list[Element]) -> Element:
    return _apply("and", *tests) if len(tests) > 1 else tests[0]


def _compound(operator: str, parts: list[Element]) -> Element:
    return (
        element("CompoundPredicate", *parts, booleanOperator=operator)
        if len(parts) > 1
        else parts[0]
    )
