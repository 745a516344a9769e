"""The loss and its derivatives, as sums over cells, which add up across batches.

A term is a (rule, output) pair that has points. With one output the loss is half the squared
error. With several it is the log loss of their softmax or, for labels, of each one's logistic.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ifthen.learners.scored.cells import Cells
from ifthen.rules.table import Floats
from ifthen.search.bitsets import ONE, ZERO, Bits, Ints
from ifthen.search.classes import clear
from ifthen.search.compiling import helper, inline, kernel, signed

RULE, OUTPUT = 0, 1
# A class that is this unlikely, or this certain, adds nothing worth having to the curvature.
_FLAT = 1e-3
# Two classes pull on each other little unless one of them is this likely.
_LIKELY = 0.15
# A total beyond this is a probability of 0 or 1 in floating point.
_CERTAIN = 100.0


@kernel
def loss_of(cells: Cells, terms: Ints, points: Floats) -> float:
    """Also leaves the predictions in `cells.outputs`, for the other sums."""
    outputs, loss = cells.outputs, 0.0
    for output in outputs:
        clear(output)
    for term in range(len(terms)):
        if points[term]:
            _add_where(cells.covers[terms[term, RULE]], points[term], outputs[terms[term, OUTPUT]])
    for cell in range(len(cells.truth)):
        truth = cells.truth[cell]
        if len(outputs) == 1:
            own = (truth - outputs[0, cell]) ** 2 / 2
        elif len(cells.members):
            own = _logistics(cells, cell)
        else:
            own = _softmax(outputs, cell, signed(truth))
        loss += cells.weights[cell] * own
    return loss


@helper
def _add_where(cover: Bits, amount: float, out: Floats) -> None:
    """Going through all of a word's cells lets the processor do several at once."""
    for at in range(len(cover)):
        word = cover[at]
        if word:
            for bit in range(64):
                out[np.uint64(64 * at + bit)] += amount if word >> np.uint64(bit) & ONE else 0.0


@inline
def _softmax(outputs: Floats, cell: int, label: int) -> float:
    """Turn a cell's scores into probabilities, and return its log loss."""
    top, total, own = outputs[0, cell], 0.0, outputs[label, cell]
    for output in range(1, len(outputs)):
        top = outputs[output, cell] if outputs[output, cell] > top else top
    for output in range(len(outputs)):
        score = outputs[output, cell]
        outputs[output, cell] = 1.0 if score == top else math.exp(score - top)
        total += outputs[output, cell]
    share = 1 / total
    for output in range(len(outputs)):
        outputs[output, cell] *= share
    return float(math.log(total) + top - own)


@inline
def _logistics(cells: Cells, cell: int) -> float:
    """Likewise for labels. Multiplying the chances first saves most of the logarithms."""
    loss, chance = 0.0, 1.0
    for output in range(len(cells.outputs)):
        odds_against = math.exp(-min(max(cells.outputs[output, cell], -_CERTAIN), _CERTAIN))
        cells.outputs[output, cell] = own = 1 / (1 + odds_against)
        chance *= own if has_label(cells, cell, output) else own * odds_against
        if chance < 1e-200:
            loss, chance = loss - math.log(chance), 1.0
    return loss - math.log(chance)


@inline
def has_label(cells: Cells, cell: Any, output: Any) -> bool:
    return bool(cells.members[np.uint32(output), np.uint64(signed(cells.truth[cell]))])


@inline
def pull_on(cells: Cells, cell: int, output: int) -> tuple[float, float]:
    """How fast one row's loss falls as an output rises, and its curvature."""
    predicted, truth = cells.outputs[output, cell], cells.truth[cell]
    if len(cells.outputs) == 1:
        return truth - predicted, 1.0
    is_right = has_label(cells, cell, output) if len(cells.members) else truth == output
    return is_right - predicted, predicted * (1 - predicted)


@kernel
def add_slopes(cells: Cells, terms: Ints, second: bool, spare: Floats, out: Floats) -> None:
    """Add each term's pull, or its curvature if `second`. `spare` has room for a row of outputs."""
    lanes, amounts = spare[:64], spare[64:]
    for output in range(len(cells.outputs)):
        is_ready = False
        for term in range(len(terms)):
            if terms[term, OUTPUT] == output:
                for cell in range(0 if is_ready else len(cells.truth)):
                    pull, curvature = pull_on(cells, cell, output)
                    amounts[cell] = cells.weights[cell] * (curvature if second else pull)
                is_ready = True
                out[term] += _sum_where(cells.covers[terms[term, RULE]], amounts, lanes)


@helper
def _sum_where(cover: Bits, amounts: Floats, lanes: Floats) -> float:
    """A sum for each bit, since those do not wait on each other."""
    clear(lanes)
    for at in range(len(cover)):
        word = cover[at]
        if word:
            for bit in range(64):
                amount = amounts[np.uint64(64 * at + bit)]
                lanes[bit] += amount if word >> np.uint64(bit) & ONE else 0.0
    total = 0.0
    for lane in lanes:
        total += lane
    return total


@kernel
def add_curvatures(cells: Cells, terms: Ints, lists: Ints, ends: Ints, out: Floats) -> None:
    """Add the Hessian's lower half, for terms that are sorted by output.

    For each of 64 cells, `lists` has room for its terms, and `ends` for where each output's end.
    """
    n_outputs = len(cells.outputs)
    for at in range(cells.covers.shape[1]):
        _list_terms(cells, terms, at, lists, ends)
        for bit in range(64 if 64 * at + 64 <= len(cells.truth) else len(cells.truth) % 64):
            cell, own, end = 64 * at + bit, lists[bit], ends[bit]
            for second in range(n_outputs):
                # Labels do not pull on each other.
                start = second if len(cells.members) else 0
                for first in range(start, second + 1 if end[second + 1] > end[second] else 0):
                    amount = cells.weights[cell] * _coupling(cells, cell, first, second)
                    if amount:
                        columns = own[end[first] : end[first + 1]]
                        rows = own[end[second] : end[second + 1]]
                        _add_block(columns, rows, first == second, amount, out)


@inline
def _coupling(cells: Cells, cell: int, first: int, second: int) -> float:
    if first == second:
        return pull_on(cells, cell, first)[1]
    one, other = cells.outputs[first, cell], cells.outputs[second, cell]
    return -one * other if one > _LIKELY or other > _LIKELY else 0.0


@inline
def _add_block(columns: Ints, rows: Ints, is_diagonal: bool, amount: float, out: Floats) -> None:
    for at in range(len(rows)):
        row = out[np.uint32(rows[at])]
        for each in range(at if is_diagonal else len(columns)):
            row[np.uint32(columns[each])] += amount


@helper
def _list_terms(cells: Cells, terms: Ints, at: int, lists: Ints, ends: Ints) -> None:
    term = 0
    for output in range(len(cells.outputs)):
        curved = ZERO
        for bit in range(64):
            cell, ends[bit, output + 1] = 64 * at + bit, ends[bit, output]
            if (
                cell < len(cells.truth)
                and cells.weights[cell] * pull_on(cells, cell, output)[1] > _FLAT
            ):
                curved |= ONE << np.uint64(bit)
        while term < len(terms) and terms[term, OUTPUT] == output:
            word = cells.covers[terms[term, RULE], at] & curved
            while word:
                own = trailing_zeros(word)
                lists[own, np.uint32(ends[own, output + 1])] = term
                ends[own, output + 1] += 1
                word &= word - ONE
            term += 1


class Step(NamedTuple):
    """Points that some rows might gain."""

    points: Floats
    # The outputs that have any, and for every output the points' exponential less 1.
    outputs: Ints
    factors: Floats


def step_of(points: Floats) -> Step:
    return Step(points, points.nonzero()[0].astype(np.int32), np.expm1(points))


@inline
def loss_change(cells: Cells, cell: Any, step: Step) -> float:
    """How one row's loss changes when it gains points."""
    truth, points = cells.truth[cell], step.points
    if len(cells.outputs) == 1:
        return float(points[0] * (points[0] / 2 - truth + cells.outputs[0, cell]))
    total, own = 1.0, 0.0 if len(cells.members) else points[np.uint64(signed(truth))]
    for output in step.outputs:
        more = cells.outputs[np.uint32(output), cell] * step.factors[np.uint32(output)]
        if len(cells.members):
            total, own = total * (1 + more), own + points[output] * has_label(cells, cell, output)
        else:
            total += more
    return float(math.log(total if total > 1e-12 else 1e-12) - own)


@kernel
def change_of(cells: Cells, rule: int, step: Step) -> float:
    cover, change = cells.covers[rule], 0.0
    for at in range(len(cover)):
        word = cover[at]
        while word:
            cell = np.uint64(64 * at) + trailing_zeros(word)
            change += cells.weights[cell] * loss_change(cells, cell, step)
            word &= word - ONE
    return change
