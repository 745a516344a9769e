"""The rule table, for a spreadsheet or for a page of Markdown."""

import io
import re
from typing import Any

import pyarrow as pa

from ifthen.data.raw import as_text
from ifthen.formats.figures import rule_records
from ifthen.formats.phrases import label, label_set
from ifthen.formats.text import MEANINGS, cutoff_in_words, link_in_words
from ifthen.formats.writers import writer_for
from ifthen.rules.model import Model

# What Markdown, HTML or a page's mathematics would act on. A lone < or > is a comparison.
_MARKUP = re.compile(r"[\\`*\[\]|&$~!@:]|<(?![ =])|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.")


def to_csv(model: Model, verbatim: bool) -> str:
    records = _records(model)
    columns = {name: [as_text(row.get(name)) for row in records] for name in records[0]}
    stream = io.BytesIO()
    writer_for(None, False, verbatim)(pa.table(columns), stream)
    return stream.getvalue().decode()


def to_markdown(model: Model) -> str:
    records = _records(model)
    names = [name for name in records[0] if name not in ("then", "conditions", "matched")]
    lines = [names, ["---" if isinstance(records[0][name], str) else "---:" for name in names]]
    lines += [[_cell(name, row.get(name)) for name in names] for row in records]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    ways = dict.fromkeys(f"{MEANINGS[block.combine].capitalize()}." for block in model.blocks)
    cutoffs = (
        f"The cut-off for {label(output)} is {cutoff_in_words(model, cutoff)}."
        for output, cutoff in zip(model.outputs, model.cutoffs, strict=False)
        if cutoff is not None
    )
    return (
        f"{table}\n\n{_escaped(' '.join(filter(None, [*ways, link_in_words(model), *cutoffs])))}\n"
    )


def _records(model: Model) -> list[dict[str, Any]]:
    records = rule_records(model)
    return [
        row | {"then": label_set(row["then"])} if model.task == "labels" else row for row in records
    ]


def _cell(name: str, value: Any) -> str:
    if name in ("coverage", "precision") and value is not None:
        return f"{value:.1%}"
    return f"{value:.4g}" if isinstance(value, float) else _escaped(as_text(value))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
