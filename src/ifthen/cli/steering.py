"""The options by which `learn` is steered."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ifthen
from ifthen.cli.options import optional, repeatable
from ifthen.messages import IfthenError, remark

if TYPE_CHECKING:
    from ifthen.data.sources import Source
    from ifthen.ruleset import RuleSet

Start = Annotated[Path | None, optional("RULES", "Keep these rules: a model file, or text.")]
Refine = Annotated[bool, typer.Option("--refine", help="Let --start's rules change, or go.")]
Monotone = Annotated[
    list[str] | None, repeatable("COLUMN=up|down", "The only way that predictions move with it.")
]
_OPPOSITE = {"up": "down", "down": "up"}


def steer(estimator: Any, source: "Source", targets: list[str], options: dict[str, Any]) -> None:
    if options["refine"] and not options["start"]:
        raise IfthenError("--refine needs rules to start from; name their file with --start.")
    # For several labels, the learner may be inside a transformation.
    learner = getattr(estimator, "estimator", estimator)
    if options["start"]:
        _require(learner, "start", "scored, ripper, cn2 or, for classes, lcs")
        learner.start = _rules_in(Path(options["start"]))
        learner.refine = learner.refine or options["refine"]
    if options["monotone"]:
        _require(learner, "monotone", "scored")
        learner.monotone = _trends(options["monotone"])
        if options["task"] == "class" and _is_about_first(source, targets[0], options["positive"]):
            learner.monotone = {name: _OPPOSITE[way] for name, way in learner.monotone.items()}


def _trends(given: list[str]) -> dict[str, str]:
    trends: dict[str, str] = {}
    for column, way in map(_trend, given):
        if trends.setdefault(column, way) != way:
            raise IfthenError(f"--monotone says both up and down for {column!r}.")
    return trends


def _is_about_first(source: "Source", name: str, positive: str | None) -> bool:
    """The learner's directions are those of the second of two classes."""
    from ifthen.data.outliers import class_named
    from ifthen.data.target import target_from
    from ifthen.data.typist import Typist

    target = target_from(*Typist(source).infer(source.names.index(name)))
    if len(target.classes) != 2:
        return False
    if positive is None:
        remark(
            f"--monotone is about the chance of {target.classes[1]!r}; --positive names another."
        )
    return positive is not None and class_named(target, positive) == target.classes[0]


def _require(learner: Any, name: str, able: str) -> None:
    if name not in learner.get_params():
        raise IfthenError(f"--{name} needs --with {able}.")


def _rules_in(path: Path) -> "RuleSet | str":
    """Text is passed on as it is, since rules to start from need not be a whole model."""
    try:
        text = path.expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise IfthenError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError:
        return ifthen.load(path)
    return ifthen.load(path) if text.lstrip().startswith("{") else text


def _trend(given: str) -> tuple[str, str]:
    column, _, way = (part.strip() for part in given.rpartition("="))
    if not column or way.lower() not in ("up", "down"):
        raise IfthenError(f"--monotone takes COLUMN=up or COLUMN=down, not {given!r}.")
    return column, way.lower()
