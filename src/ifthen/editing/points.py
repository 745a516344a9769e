"""Points for rules whose outputs add, all fitted together."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import optimize, sparse, special

from ifthen.editing.rates import Rows
from ifthen.rules.combining import spoken
from ifthen.rules.conditions import signs_for
from ifthen.rules.matching import Chunk, chunks
from ifthen.rules.model import Block, Link, Outcome, Rule
from ifthen.rules.statistics import coverage
from ifthen.rules.table import Floats, Mask

# The loss gains half of this times each squared point, so rules with few rows stay modest.
_RIDGE = 1.0
# Only enough to keep the base finite for a class without rows.
_BASE_RIDGE = 0.01
_PLACES = 2


def fitted_points(
    blocks: Sequence[Block],
    rows: Rows,
    n_outputs: int,
    link: Link,
    trends: Mapping[str, int] | None = None,
) -> list[list[Outcome]]:
    """For each block, its rules' outcomes and then its default's. Numbers have no link."""
    design = sparse.vstack([_design(blocks, chunk) for chunk in chunks(rows.table)], format="csr")
    free = _free_terms(blocks, n_outputs, link)
    signs = _signs(blocks, n_outputs, trends or {})
    is_base = np.array(
        [b.combine == "add" and not rule.conditions for b in blocks for rule in b.with_default]
    )
    ridge = np.where(is_base, _BASE_RIDGE, _RIDGE)
    if link == "none":
        mean, spread = rows.moments()
        standard = (rows.truth - mean) / (spread or 1)
        points = _minimise(design, standard, rows.weights, free, signs, ridge, link) * spread
        # Every row gets the mean once, from the first block.
        n_first = len(blocks[0].with_default)
        points[n_first - 1 if blocks[0].combine == "add" else 0 : n_first] += mean
    else:
        truth = rows.truth if link == "logistic" else rows.truth[:, None] == np.arange(n_outputs)
        points = _minimise(design, truth.astype(np.float64), rows.weights, free, signs, ridge, link)
    digits = rows.digits() if link == "none" else _PLACES
    outcomes = (
        tuple(round(n, digits) + 0.0 if is_free else None for n, is_free in zip(*each, strict=True))
        for each in zip(points.tolist(), free.tolist(), strict=True)
    )
    return [[next(outcomes) for _ in block.with_default] for block in blocks]


def _design(blocks: Sequence[Block], chunk: Chunk) -> sparse.csr_array:
    """A column for each rule and default, with its part in each row's output."""
    parts = []
    for block in blocks:
        acted = list(coverage(block, chunk))
        sizes, rows = list(map(len, acted)), np.concatenate(acted)
        says = np.repeat([rule.weight for rule in block.with_default], sizes)
        if block.combine == "vote":
            says = says / np.bincount(rows, says)[rows]
        starts = np.cumsum([0, *sizes])
        parts.append(sparse.csc_array((says, rows, starts), shape=(chunk.n_rows, len(sizes))))
    return sparse.hstack(parts, format="csr")


def _free_terms(blocks: Sequence[Block], n_outputs: int, link: Link) -> Mask:
    """Which rule gives points to which output. Of two classes, one gets them all."""
    own = [_own_outputs(block, rule) for block in blocks for rule in block.with_default]
    free = np.array([[not each or at in each for at in range(n_outputs)] for each in own])
    if link == "softmax" and n_outputs == 2:
        free[:] = np.arange(2) == int(free[:, 1].sum() >= free[:, 0].sum())
    return free


def _signs(blocks: Sequence[Block], n_outputs: int, trends: Mapping[str, int]) -> Floats:
    """The sign that each point must have, or 0. A trend speaks of the last output."""
    rules = (rule for block in blocks for rule in block.with_default)
    asked = [sum(signs_for(rule.conditions, trends)) for rule in rules]
    return np.outer(asked, [*[-1.0] * (n_outputs - 1), 1.0])


def _own_outputs(block: Block, rule: Rule) -> list[int]:
    return spoken(rule.outcome) if block.combine == "add" and rule.conditions else []


def _minimise(
    design: sparse.csr_array,
    truth: Floats,
    weights: Floats,
    free: Mask,
    signs: Floats,
    ridge: Floats,
    link: Link,
) -> Floats:
    # In these units, common and rare rules are about equally steep.
    units = 1 / np.sqrt(design.T @ weights + ridge)[:, None]

    def points_of(terms: Floats) -> Floats:
        points = np.zeros(free.shape)
        points[free] = terms
        return np.asarray(points * units)

    def objective(terms: Floats) -> tuple[float, Floats]:
        points = points_of(terms)
        losses, expected = _losses(design @ points, truth, link)
        pull = ridge[:, None] * points
        slopes = design.T @ ((expected - truth) * weights[:, None]) + pull
        return float(weights @ losses + (pull * points).sum() / 2), (slopes * units)[free]

    options = {"maxiter": 1000, "ftol": 1e-13, "gtol": 1e-5}
    start, asked = np.zeros(free.sum()), signs[free]
    bounds = optimize.Bounds(np.where(asked > 0, 0, -np.inf), np.where(asked < 0, 0, np.inf))
    found = optimize.minimize(
        objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    return points_of(found.x)


def _losses(outputs: Floats, truth: Floats, link: Link) -> tuple[Floats, Floats]:
    """Each row's loss, and what the outputs expect of it."""
    if link == "none":
        return ((outputs - truth) ** 2).sum(axis=1) / 2, outputs
    if link == "logistic":
        return (np.logaddexp(0, outputs) - truth * outputs).sum(axis=1), special.expit(outputs)
    logs = special.log_softmax(outputs, axis=1)
    return -(truth * logs).sum(axis=1), np.exp(logs)
