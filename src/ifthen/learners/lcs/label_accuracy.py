"""The accuracy-based cycle (UCS) for label sets: fitness is a power of the mean agreement."""

from ifthen.learners.lcs import labelled
from ifthen.learners.lcs.evolution import breed, delete_excess, is_due
from ifthen.learners.lcs.labelled import Examples
from ifthen.learners.lcs.population import Population, Records, match
from ifthen.learners.lcs.supervised import N_POWERS, Sets, note_niche, subsume_niche
from ifthen.learners.lcs.variation import Settings, cover
from ifthen.rules.table import Floats
from ifthen.search.compiling import helper, inline, kernel, signed

_SUBSUMER_ACCURACY = 0.99
# A rule that is right about the labels may still be too broad for their confidences.
_SUBSUMER_ERROR = 0.02


@kernel
def learn(
    population: Population,
    settings: Settings,
    examples: Examples,
    powers: Floats,
    sets: Sets,
    n_iterations: int,
    scores: Floats,
) -> None:
    counters, last = population.counters[0], len(population.rules) - 1
    for _ in range(n_iterations):
        at = counters["iteration"] % len(examples.rows)
        row = examples.rows[at]
        n_matching = match(population, row, sets.refused, sets.matching)
        if labelled.is_scored(population):
            labelled.score(population, examples, sets, n_matching, at, scores)
        niche = sets.correct[: _update(population, examples, powers, sets, n_matching, at)]
        if len(niche) == 0 or is_due(population, settings, niche):
            labelled.fill_guide(population, settings, examples, at, sets.guide)
            first = last
            if len(niche):
                first = breed(population, settings, niche, row, sets.guide)
            else:
                cover(population, settings, row, sets.guide, last)
                population.rules[last]["niche"], population.rules[last]["error"] = 1.0, 0.0
            for draft in range(first, last + 1):
                n_matching = _offer(
                    population, settings, examples, powers, sets, draft, n_matching, at
                )
            if settings.subsume_niche:
                subsume_niche(population, niche)
        delete_excess(population, settings)
        counters["iteration"] += 1


@inline
def _update(
    population: Population, examples: Examples, powers: Floats, sets: Sets, n_matching: int, at: int
) -> int:
    """Credit the match set, and form the correct set: the rules with exactly the row's labels."""
    n_correct, n_copies, now = 0, 0, population.counters[0]["iteration"]
    for slot in sets.matching[:n_matching]:
        rule = population.rules[slot]
        if now < rule["counted_until"]:
            labelled.count(rule, examples, at)
            rate = examples.weights[at] / rule["matched"]
            labelled.estimate(rule, examples.estimates[slot], examples.confidences[at], rate)
            _appraise(rule, powers)
        else:
            rule["experienced"] = True
        is_correct = rule["action"] == examples.answers[at]
        sets.correct[n_correct] = slot
        n_correct, n_copies = n_correct + is_correct, n_copies + rule["numerosity"] * is_correct
    note_niche(population, sets.correct[:n_correct], n_copies)
    return n_correct


@inline
def _appraise(rule: Records, powers: Floats) -> None:
    rule["fitness"] = powers[signed(rule["accuracy"] * N_POWERS)]
    is_right = rule["payoff"] > _SUBSUMER_ACCURACY * rule["matched"]
    rule["may_subsume"] = rule["experienced"] & is_right & (rule["error"] < _SUBSUMER_ERROR)


@helper
def _offer(
    population: Population,
    settings: Settings,
    examples: Examples,
    powers: Floats,
    sets: Sets,
    draft: int,
    n_matching: int,
    at: int,
) -> int:
    if population.rules[draft]["length"] == 0:
        return n_matching
    labelled.christen(population, examples, draft, at)
    _appraise(population.rules[draft], powers)
    return labelled.enrol(population, settings, examples, sets, draft, n_matching, at)
