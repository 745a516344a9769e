"""Each row's slope, for a new rule or for one that is being revised."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ifthen.learners.scored.cells import Cells
from ifthen.learners.scored.shaping import ACTIVE, COVERED, NEAR, Bench, count_active, mark_near
from ifthen.learners.scored.sums import Step, loss_change, pull_on
from ifthen.search.bitsets import ONE, ZERO, Bits, Ints, list_rows
from ifthen.search.compiling import helper, inline, kernel, signed

# Slopes are whole multiples of this, so their sums are exact and histograms can be subtracted.
_GRAIN = 2.0**-24


class Sampling(NamedTuple):
    every_row: Bits
    precision: float
    # Rows whose slope is under `slight` are sampled, and so are others to keep within `most`.
    slight: float
    most: int


@inline
def _along(rows: Cells, row: Any, step: Step) -> tuple[float, float]:
    """A row's pull and curvature in the direction of a step."""
    points = step.points
    if len(rows.outputs) == 1:
        return (rows.truth[row] - rows.outputs[0, row]) * points[0], points[0] * points[0]
    mean = square = 0.0
    if len(rows.members):
        for output in step.outputs:
            pull, curvature = pull_on(rows, row, output)
            mean, square = mean + pull * points[output], square + curvature * points[output] ** 2
        return mean, square
    for output in step.outputs:
        weighted = rows.outputs[np.uint32(output), row] * points[np.uint32(output)]
        mean, square = mean + weighted, square + weighted * points[np.uint32(output)]
    return points[np.uint64(signed(rows.truth[row]))] - mean, square - mean * mean


@kernel
def aim_anew(bench: Bench, rows: Cells, step: Step, sampling: Sampling) -> float:
    """For a new rule. Returns all the rows' curvature."""
    slopes, every_row = bench.data.weights, sampling.every_row
    for row in range(len(slopes)):
        pull, curvature = _along(rows, np.uint64(row), step)
        weight = sampling.precision * rows.weights[row]
        slopes[row] = complex(weight * pull, weight * curvature)
    _thin(bench, bench.rows[: list_rows(every_row, every_row, ZERO, bench.rows)], sampling)
    return count_active(bench)


@kernel
def aim_again(
    bench: Bench, rows: Cells, tests: Ints, step: Step, back: Step, sampling: Sampling
) -> None:
    """For the rows in and near a rule: the parabola through their losses without and with it.

    Its unit is the rule's present points, which are `step`, and `back` takes them away.
    """
    active, covered, near = bench.sets[ACTIVE], bench.sets[COVERED], bench.sets[NEAR]
    for at in range(len(active)):
        active[at] = sampling.every_row[at]
    mark_near(bench, tests)
    for at in range(len(active)):
        near[at] |= covered[at]
    listed = bench.rows[: list_rows(near, near, ZERO, bench.rows)]
    for each in listed:
        row = np.uint64(each)
        is_in = covered[row >> np.uint64(6)] >> (row & np.uint64(63)) & ONE != ZERO
        pull, weight = _along(rows, row, step)[0], sampling.precision * rows.weights[row]
        bend = loss_change(rows, row, back) - pull if is_in else loss_change(rows, row, step) + pull
        bench.data.weights[row] = complex(weight * (pull + 2 * bend * is_in), weight * 2 * bend)
    _thin(bench, listed, sampling)


@helper
def _thin(bench: Bench, listed: Ints, sampling: Sampling) -> None:
    """Make the rows active. Of those whose slope is slight, one stands in for several."""
    slopes, active, total = bench.data.weights, bench.sets[ACTIVE], 0.0
    for row in listed:
        total += abs(slopes[np.uint32(row)].real) + slopes[np.uint32(row)].imag
    least, most = sampling.slight, sampling.most
    enough, owed = total / most if len(listed) > most and total / most > least else least, 0.5
    for at in range(len(active)):
        active[at] = ZERO
    for each in listed:
        row = np.uint64(each)
        share = (abs(slopes[row].real) + slopes[row].imag) / enough
        share = share if share < 1 else 1.0
        owed += share
        if owed >= 1:
            owed -= 1
            slopes[row] = _in_grains(slopes[row].real / share, slopes[row].imag / share)
            active[row >> np.uint64(6)] |= ONE << (row & np.uint64(63))


@inline
def _in_grains(pull: float, curvature: float) -> complex:
    return complex(np.rint(pull / _GRAIN) * _GRAIN, (np.rint(abs(curvature) / _GRAIN) + 1) * _GRAIN)


@kernel
def discount(bench: Bench, covered: Bits, inside: float, outside: float) -> None:
    """Change the active rows' slopes as points for the covered ones and for the others would."""
    slopes, active = bench.data.weights, bench.sets[ACTIVE]
    for at in range(len(active)):
        word = active[at]
        while word:
            row = np.uint64(64 * at) + trailing_zeros(word)
            points = inside if covered[at] & word & (ZERO - word) else outside
            slopes[row] -= np.rint(points * slopes[row].imag / _GRAIN) * _GRAIN
            word &= word - ONE
    count_active(bench)


@kernel
def take_step(rows: Cells, cover: Bits, step: Step) -> None:
    """Bring the predictions up to date with points for some rows."""
    outputs = rows.outputs
    for at in range(len(cover)):
        word = cover[at]
        while word:
            row, total = np.uint64(64 * at) + trailing_zeros(word), 0.0
            word &= word - ONE
            if len(outputs) == 1:
                outputs[0, row] += step.points[0]
                continue
            if len(rows.members):
                for output in step.outputs:
                    more = outputs[output, row] * step.factors[output]
                    outputs[output, row] = (outputs[output, row] + more) / (1 + more)
                continue
            for output in range(len(outputs)):
                outputs[output, row] *= 1 + step.factors[output]
                total += outputs[output, row]
            for output in range(len(outputs)):
                outputs[output, row] /= total
