"""The page's terms, for a reader who has not met them."""

import re

_TERMS = {
    "Accuracy": "The share of rows that get the right answer.",
    "Agreement": "The share of rows on which the rules give the black box's answer.",
    "Average precision": "Precision, averaged over every cut-off from the strictest to the most "
    "generous.",
    "Baseline": "What one gets without any rules, by giving every row the same answer.",
    "Coverage": "The share of all rows that a rule acts on.",
    "Cut-off": "The level from which an answer is given, or the alarm is raised.",
    "F1": "Precision and recall in one figure, from 0 to 1. Micro F1 pools the labels, and macro "
    "F1 gives each label an equal say.",
    "Hamming loss": "The share of all the yes-or-no decisions about labels that are wrong.",
    "Held out": "Measured on rows that were kept back while the rules were learned, as a stand-in "
    "for new rows.",
    "95% interval": "The range in which the figure is likely to lie for other rows of the same "
    "kind. Fewer rows make it wider.",
    "Mean absolute error": "How far a prediction is from the true number, on average.",
    "Precision": "Of the rows that are given an answer, the share for which it is right.",
    "R²": "The share of the variation in the true numbers that the rules account for; 1 is all.",
    "Ranking loss": "How often a label that a row lacks is ranked as high as one that it has.",
    "Recall": "Of the rows that truly have an answer, the share that the rules find.",
    "RMSE": "The typical size of an error, with large errors counting for more.",
    "ROC AUC": "How often an outlier scores higher than a normal row; 1 is always.",
    "Subset accuracy": "The share of rows that get exactly the right labels.",
    "Training rows": "The rows that the rules were learned from.",
}


def terms_in(text: str) -> dict[str, str]:
    text = text.lower()
    return {
        term: meaning
        for term, meaning in _TERMS.items()
        if re.search(rf"\b{re.escape(term.lower())}", text)
    }
