"""How well a model did, laid out for a terminal."""

from ifthen.cli import numerals
from ifthen.cli.layout import print_paragraph, print_table
from ifthen.cli.numerals import amount, share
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


def print_quality(model: Model, quality: AnyQuality, heading: str) -> None:
    print()
    print_paragraph(heading, bold=True)
    if isinstance(quality, NumberQuality):
        _print_errors(quality)
    elif isinstance(quality, AlarmQuality):
        _print_alarms(quality)
    elif isinstance(quality, LabelQuality):
        _print_losses(quality)
        _print_recalls("Label", model, quality.labels)
    else:
        _print_accuracy(model, quality)
        _print_classes(model, quality)


def _print_alarms(quality: AlarmQuality) -> None:
    found = quality.outliers
    if quality.interval:
        low, high = map(share, quality.interval)
        rows = count(quality.rows, "normal row" if found else "row")
        rate = share(quality.alarm_rate)
        name = "False alarms" if found else "Alarm rate"
        print(f"{name:12}  {rate:>6}  of {rows}; 95% interval {low} to {high}")
    if not found:
        print_paragraph("No row is a known outlier. If all are normal, these are false alarms.")
        return
    print(f"Recall        {share(found.recall):>6}  of {count(found.rows, 'known outlier')}")
    print(f"Precision     {share(found.precision):>6}  of the alarms are known outliers")
    if found.roc_auc is not None:
        print(f"ROC AUC       {found.roc_auc:6.3f}  guessing gives 0.5")


def _print_errors(quality: NumberQuality) -> None:
    rmse, baseline, low, high = map(amount, (quality.rmse, quality.baseline, *quality.interval))
    width = max(len(rmse), len(baseline))
    print(f"RMSE      {rmse:>{width}}  95% interval {low} to {high}")
    print(f"Baseline  {baseline:>{width}}  always the mean")
    print_paragraph(_VERDICTS[quality.against_baseline].format(measure="RMSE"))
    print()
    explained = "" if quality.r2 is None else f" R² is {quality.r2:z.3f}."
    print_paragraph(
        f"The mean absolute error is {amount(quality.mae)}, and the baseline's is "
        f"{amount(quality.baseline_mae)}.{explained}"
    )


def _print_losses(quality: LabelQuality) -> None:
    low, high = map(share, quality.interval)
    print(f"Hamming loss  {share(quality.hamming_loss):>6}  95% interval {low} to {high}")
    print(f"Baseline      {share(quality.baseline):>6}  always the labels that most rows have")
    print_paragraph(_VERDICTS[quality.against_baseline].format(measure="Hamming loss"))
    print()
    error = quality.confidence_error
    print_paragraph(
        f"Subset accuracy is {share(quality.subset_accuracy)}, micro F1 {quality.micro_f1:.3f}, "
        f"macro F1 {quality.macro_f1:.3f} and ranking loss {quality.ranking_loss:.3f}."
        + ("" if error is None else f" The mean confidence error is {error:.3f}.")
    )


def _print_accuracy(model: Model, quality: Quality) -> None:
    print_against_baseline(model, "Accuracy", quality.accuracy, quality)
    print_paragraph(_VERDICTS[quality.against_baseline].format(measure="accuracy"))


def print_against_baseline(
    model: Model, measure: str, figure: float, quality: Quality | Fidelity
) -> None:
    low, high = map(share, quality.interval)
    sizes = [each.rows for each in quality.classes]
    commonest, baseline = label(model.outputs[sizes.index(max(sizes))]), share(quality.baseline)
    print(f"{measure}  {share(figure):>6}  95% interval {low} to {high}")
    print_paragraph(f"{'Baseline':{len(measure)}}  {baseline:>6}  always {commonest}")


def _print_recalls(heading: str, model: Model, qualities: tuple[ClassQuality, ...]) -> None:
    print()
    rows = [
        [label(name), numerals.rows(each.rows), share(each.recall), share(each.precision)]
        for name, each in zip(model.outputs, qualities, strict=True)
    ]
    print_table([heading, "Rows", "Recall", "Precision"], rows, 0)


def _print_classes(model: Model, quality: Quality) -> None:
    _print_recalls("Class", model, quality.classes)
    if rare := quality.rare:
        own = quality.classes[rare.positive]
        print()
        print_paragraph(
            f"For {label(model.outputs[rare.positive])}: precision {share(own.precision)}, recall "
            f"{share(own.recall)}, average precision {share(rare.average_precision)}. "
            f"Guessing has a precision of {share(rare.share)}."
        )
