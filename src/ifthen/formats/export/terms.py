"""A small language of formulas, which SQL, Python and PMML can all express."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ifthen.rules.conditions import Condition
from ifthen.rules.model import Label


@dataclass(frozen=True)
class Step:
    """The value of a named formula."""

    name: str


@dataclass(frozen=True)
class Compare:
    left: "Term"
    sign: Literal[">", ">="]
    right: "Term"


@dataclass(frozen=True)
class First:
    """The value of the first arm that holds. An arm has a rule's conditions, or a comparison."""

    arms: tuple[tuple[tuple[Condition, ...] | Compare, "Term"], ...]
    otherwise: "Term"


@dataclass(frozen=True)
class Match:
    """The value of the first arm that equals the subject."""

    subject: "Term"
    arms: tuple[tuple["Term", "Term"], ...]
    otherwise: "Term"


Function = Literal["+", "-", "/", "exp", "max", "min", "join", "rest"]


@dataclass(frozen=True)
class Call:
    """`join` joins texts, and `rest` is a text from a position on, counted from 0."""

    function: Function
    arguments: tuple["Term", ...]


Term: TypeAlias = Label | Step | First | Match | Call


def first(arms: Iterable[tuple[tuple[Condition, ...] | Compare, Term]], otherwise: Term) -> Term:
    """Last arms that give what the default does change nothing."""
    kept = list(arms)
    while kept and kept[-1][1] == otherwise:
        kept.pop()
    return First(tuple(kept), otherwise) if kept else otherwise


def combined(function: Function, arguments: Iterable[Term]) -> Term:
    """A sum, a join, the greatest or the least, of any number of terms."""
    nothing = {"+": 0.0, "join": ""}.get(function)
    kept = tuple(each for each in arguments if each != nothing)
    if len(kept) > 1:
        return Call(function, kept)
    return kept[0] if kept else "" if function == "join" else 0.0


def parts_of(term: Term | Compare) -> Iterator[Term | Compare | tuple[Condition, ...]]:
    """The term and everything in it, short of the formulas that steps stand for."""
    yield term
    inner: Iterable[Term | Compare | tuple[Condition, ...]] = ()
    if isinstance(term, Compare):
        inner = term.left, term.right
    elif isinstance(term, Call):
        inner = term.arguments
    elif isinstance(term, First):
        inner = *(part for arm in term.arms for part in arm), term.otherwise
    elif isinstance(term, Match):
        inner = term.subject, *(part for arm in term.arms for part in arm), term.otherwise
    for each in inner:
        yield from [each] if isinstance(each, tuple) else parts_of(each)


def uses_of(terms: Iterable[Term], steps: Mapping[str, Term]) -> dict[str, int]:
    """How often each step that the terms need is used. A step comes after those that it uses."""
    uses = Counter(p.name for term in terms for p in parts_of(term) if isinstance(p, Step))
    for name in reversed(list(steps)):
        if uses[name]:
            uses.update(part.name for part in parts_of(steps[name]) if isinstance(part, Step))
    return {name: uses[name] for name in steps if uses[name]}
