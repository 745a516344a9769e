"""How well a model did, in figures and sentences that terminals and pages share."""

from typing import NamedTuple

from ifthen.formats import numerals
from ifthen.formats.numerals import amount, share
from ifthen.formats.phrases import label
from ifthen.messages import count
from ifthen.rules.model import Model
from ifthen.rules.quality import (
    AlarmQuality,
    AnyQuality,
    ClassQuality,
    Fidelity,
    LabelQuality,
    NumberQuality,
    Quality,
)

_VERDICTS = {
    "better": "The rules beat the baseline.",
    "worse": "The rules are less accurate than the baseline.",
    "unclear": "In {measure}, the rules cannot be told apart from the baseline.",
}
FIDELITY_VERDICTS = {
    "better": "The tree agrees with the black box more often than the baseline does.",
    "worse": "The tree agrees with the black box less often than the baseline does.",
    "unclear": "In agreement, the tree cannot be told apart from the baseline.",
}


class Headline(NamedTuple):
    name: str
    figure: str
    note: str


class Grid(NamedTuple):
    """A column of text, and then figures."""

    header: list[str]
    rows: list[list[str]]


class QualityWords(NamedTuple):
    headlines: list[Headline]
    verdict: str
    # Paragraphs and tables, in order.
    details: tuple[str | Grid, ...] = ()


def quality_words(model: Model, quality: AnyQuality) -> QualityWords:
    if isinstance(quality, NumberQuality):
        return _errors(quality)
    if isinstance(quality, AlarmQuality):
        return _alarms(quality)
    if isinstance(quality, LabelQuality):
        return _losses(model, quality)
    return _accuracy(model, quality)


def against_baseline(
    model: Model, measure: str, figure: float, quality: Quality | Fidelity
) -> list[Headline]:
    sizes = [each.rows for each in quality.classes]
    commonest = label(model.outputs[sizes.index(max(sizes))])
    return [
        Headline(measure, share(figure), _interval(*map(share, quality.interval))),
        Headline("Baseline", share(quality.baseline), f"always {commonest}"),
    ]


def _interval(*ends: str) -> str:
    return f"95% interval {' to '.join(ends)}"


def _alarms(quality: AlarmQuality) -> QualityWords:
    found, lines = quality.outliers, []
    if quality.interval:
        rows = count(quality.rows, "normal row" if found else "row")
        note = f"of {rows}; {_interval(*map(share, quality.interval))}"
        name = "False alarms" if found else "Alarm rate"
        lines.append(Headline(name, share(quality.alarm_rate), note))
    if not found:
        doubt = "No row is a known outlier. If all are normal, these are false alarms."
        return QualityWords(lines, doubt)
    lines += [
        Headline("Recall", share(found.recall), f"of {count(found.rows, 'known outlier')}"),
        Headline("Precision", share(found.precision), "of the alarms are known outliers"),
    ]
    if found.roc_auc is not None:
        lines.append(Headline("ROC AUC", f"{found.roc_auc:.3f}", "guessing gives 0.5"))
    return QualityWords(lines, "")


def _errors(quality: NumberQuality) -> QualityWords:
    lines = [
        Headline("RMSE", amount(quality.rmse), _interval(*map(amount, quality.interval))),
        Headline("Baseline", amount(quality.baseline), "always the mean"),
    ]
    explained = "" if quality.r2 is None else f" R² is {quality.r2:z.3f}."
    more = (
        f"The mean absolute error is {amount(quality.mae)}, and the baseline's is "
        f"{amount(quality.baseline_mae)}.{explained}"
    )
    return QualityWords(lines, _verdict(quality, "RMSE"), (more,))


def _losses(model: Model, quality: LabelQuality) -> QualityWords:
    interval, error = _interval(*map(share, quality.interval)), quality.confidence_error
    lines = [
        Headline("Hamming loss", share(quality.hamming_loss), interval),
        Headline("Baseline", share(quality.baseline), "always the labels that most rows have"),
    ]
    more = (
        f"Subset accuracy is {share(quality.subset_accuracy)}, micro F1 {quality.micro_f1:.3f}, "
        f"macro F1 {quality.macro_f1:.3f} and ranking loss {quality.ranking_loss:.3f}."
        + ("" if error is None else f" The mean confidence error is {error:.3f}.")
    )
    details = more, _recalls("Label", model, quality.labels)
    return QualityWords(lines, _verdict(quality, "Hamming loss"), details)


def _accuracy(model: Model, quality: Quality) -> QualityWords:
    details: list[str | Grid] = [_recalls("Class", model, quality.classes)]
    if rare := quality.rare:
        own = quality.classes[rare.positive]
        details.append(
            f"For {label(model.outputs[rare.positive])}: precision {share(own.precision)}, recall "
            f"{share(own.recall)}, average precision {share(rare.average_precision)}. "
            f"Guessing has a precision of {share(rare.share)}."
        )
    lines = against_baseline(model, "Accuracy", quality.accuracy, quality)
    return QualityWords(lines, _verdict(quality, "accuracy"), tuple(details))


def _verdict(quality: Quality | NumberQuality | LabelQuality, measure: str) -> str:
    return _VERDICTS[quality.against_baseline].format(measure=measure)


def _recalls(heading: str, model: Model, qualities: tuple[ClassQuality, ...]) -> Grid:
    rows = [
        [label(name), numerals.rows(each.rows), share(each.recall), share(each.precision)]
        for name, each in zip(model.outputs, qualities, strict=True)
    ]
    return Grid([heading, "Rows", "Recall", "Precision"], rows)
