"""What a rule says, in a form that shows when another says the opposite."""

import numpy as np

from ifthen.rules.combining import spoken
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.scoring import Scores, decide, favoured

# For each thing that a rule speaks of, what it says.
Stance = dict[int, float]


def stance_of(model: Model, block: Block, rule: Rule) -> Stance:
    """Points go up or down; other rules give a class, a number, or yes or no to each label."""
    values, chooses = [number or 0.0 for number in rule.outcome], model.picks_one or block.sets
    if block.combine == "add":
        # Of two classes, points against one are points for the other.
        leads = [values[1] - values[0]] if chooses and len(values) == 2 else values
        return {at: lead > 0 for at, lead in enumerate(leads) if lead}
    # In a list, silence is an output of 0. In a vote, it leaves the word to others.
    outputs = range(len(values)) if block.combine == "first" else spoken(rule.outcome)
    if chooses:
        return {0: favoured(model, block, rule)} if outputs else {}
    said = decide(model, Scores(np.array([values]))).ravel().tolist()
    return {at: said[at] for at in outputs}


def disagree(first: Stance, second: Stance) -> bool:
    return any(second.get(at, said) != said for at, said in first.items())


def speaks_against(model: Model, block: Block, rule: Rule) -> bool:
    """Whether its points lower the output that it speaks of."""
    are_rivals = model.task == "class" and len(model.outputs) == 2
    if block.combine != "add" or block.sets or are_rivals or not rule.conditions:
        return False
    return (rule.outcome[favoured(model, block, rule)] or 0) < 0
