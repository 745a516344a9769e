"""The engine's index and invariants, on generated tables with numbers, categories and gaps."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from ifthen import LCSClassifier, LCSRegressor
from ifthen.learners.lcs.evolution import breed
from ifthen.learners.lcs.population import NOBODY, is_more_general, living, match
from ifthen.learners.lcs.variation import cover
from ifthen.rules.matching import chunks
from ifthen.rules.model import Rule
from ifthen.search.compiling import kernel


@kernel
def matched(population, row, refused, matching):
    return match(population, row, refused, matching)


@kernel
def subsumes(population, general, specific):
    return is_more_general(population, general, specific)


@kernel
def draft_three(population, settings, niche, row, guide, drafts):
    first = breed(population, settings, niche, row, guide)
    for at in range(3):
        if at == 2:
            cover(population, settings, row, guide, first)
        drafts[at, 0, 0] = population.rules[first + at % 2]["length"]
        for test in range(drafts[at, 0, 0]):
            for part in range(3):
                drafts[at, 1 + test, part] = population.tests[first + at % 2, test, part]


def random_rows(random, n_rows, top):
    frame = pd.DataFrame(
        {
            "a": random.integers(0, top, n_rows),
            "b": random.normal(size=n_rows),
            "c": random.choice([f"v{i}" for i in range(top)], n_rows),
            "d": random.random(n_rows) < 0.5,
            "e": pd.to_datetime(random.integers(0, 50, n_rows), unit="D"),
        }
    )
    y = (frame.a % 2 + frame.d + (frame.b > 0.5)).to_numpy()
    return frame.astype({"d": "boolean"}).mask(random.random(frame.shape) < 0.1), y


@st.composite
def systems(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    model = draw(st.sampled_from([LCSClassifier, LCSRegressor]))(
        iterations=draw(st.integers(1, 3000)),
        population_size=draw(st.sampled_from([2, 30, 62, 63, 200])),
        selection=draw(st.sampled_from(["tournament", "roulette"])),
        subsumption=draw(st.sampled_from(["both", None])),
        ga_threshold=draw(st.sampled_from([0, 25])),
        compaction=None,
    )
    model.fit(*random_rows(random, 60, 3))
    if draw(st.booleans()):
        model.partial_fit(*random_rows(random, 60, 6))
    return model._system


def tests_of(population, slot):
    return population.tests[slot, : population.rules["length"][slot]].tolist()


tests_of.__test__ = False


def fits(tests, row):
    return all(low <= row[column] <= high for column, low, high in tests)


def plain_match(population, row):
    return sorted(slot for slot in living(population) if fits(tests_of(population, slot), row))


@settings(max_examples=60)
@given(systems())
def test_the_index_matches_as_plain_matching_does(system):
    population, out = system.population, np.empty(len(system.population.rules), np.int32)
    for row in system.lesson.rows:
        n_matching = matched(population, row, population.alive.copy(), out)
        assert out[:n_matching].tolist() == plain_match(population, row)


@settings(max_examples=60)
@given(systems())
def test_the_population_keeps_its_invariants(system):
    population, slots = system.population, living(system.population)
    numerosities = population.rules["numerosity"][:-2]
    owners = population.copies[population.copies[:, 0] != NOBODY, 0]
    assert numerosities.sum() <= system._settings.population_size
    assert np.bincount(owners, minlength=len(numerosities)).tolist() == numerosities.tolist()
    rules = [(population.rules["action"][slot], str(tests_of(population, slot))) for slot in slots]
    assert len(set(rules)) == len(rules)
    for slot in slots:
        columns = [column for column, _, _ in tests_of(population, slot)]
        assert 1 <= len(columns) <= system._settings.longest or len(system.history) > 1
        assert columns == sorted(set(columns))


@settings(max_examples=60)
@given(systems())
def test_offspring_and_covering_fit_the_row(system):
    population, guide = system.population, system._guide
    drafts = np.zeros((3, 20, 3), np.int32)
    for row in system.lesson.rows:
        if niche := plain_match(population, row):
            draft_three(population, system._settings, np.int32(niche), row, guide, drafts)
            for (length, _, _), *tests in drafts.tolist():
                assert length <= system._settings.longest
                assert fits(tests[:length], row)
                assert all(low >= 1 for _, low, _ in tests[:length])


@settings(max_examples=40)
@given(systems())
def test_a_subsumer_is_exactly_a_more_general_rule_with_the_same_action(system):
    population, slots = system.population, living(system.population)[:40]
    actions = population.rules["action"]
    for general in slots:
        for specific in slots:
            inner = {column: ends for column, *ends in tests_of(population, specific)}
            is_wider = all(
                column in inner and low <= inner[column][0] and inner[column][1] <= high
                for column, low, high in tests_of(population, general)
            )
            expected = is_wider and actions[general] == actions[specific]
            assert subsumes(population, general, specific) == expected


@settings(max_examples=40)
@given(systems())
def test_printed_conditions_cover_the_rows_that_a_rule_has_counted(system):
    population, (chunk,) = system.population, chunks(system.training.table)
    for slot in living(population):
        tests, rule = tests_of(population, slot), population.rules[slot]
        covered = chunk.fits(Rule(system.lesson.grid.conditions(tests), ()))
        assert covered.sum() == sum(fits(tests, row) for row in system.lesson.rows)
        if rule["counted_until"] <= system.iteration:
            assert rule["matched"] == covered.sum()
            if len(system.lesson.priors):
                assert (
                    rule["payoff"]
                    == (system.training.target.codes[covered] == rule["action"]).sum()
                )
