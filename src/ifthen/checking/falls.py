"""How sure each rule's precision on new rows is, and whether it has really fallen."""

from typing import Any

import numpy as np
import pandas as pd

from ifthen.checking.stances import speaks_against
from ifthen.formats.figures import numbered_rules, rule_records
from ifthen.formats.frames import rule_frame
from ifthen.rules.model import Model
from ifthen.rules.uncertainty import wilson_interval

# The chance of flagging any rule, if none has fallen.
_LEVEL = 0.05
_INTERVAL, _TEST = ("precision_low", "precision_high"), ("precision_before", "p_value")


def judged_records(before: Model, after: Model) -> list[dict[str, Any]]:
    """`rule_records` of `after`, which is `before` with statistics from new rows."""
    records, earlier = rule_records(after), rule_records(before)
    if "precision" not in records[0]:
        return records
    for record in records:
        known = record["precision"] is not None
        ends = wilson_interval(_share(record), record["covered"]) if known else (None, None)
        record |= dict(zip(_INTERVAL, ends, strict=True))
    if not any("precision" in record for record in earlier):
        return records
    against = [speaks_against(after, block, rule) for _, block, rule in numbered_rules(after)]
    chances = _holm(list(map(_chance_of_fall, earlier, records, against)))
    return [
        now | {"precision_before": then.get("precision"), "p_value": p, "fallen": _is_low(p)}
        for then, now, p in zip(earlier, records, chances, strict=True)
    ]


def judged_frame(before: Model, after: Model) -> pd.DataFrame:
    frame = rule_frame(after)
    judged = pd.DataFrame(judged_records(before, after), frame.index)
    figures = {name: judged[name].to_numpy(float) for name in _INTERVAL + _TEST if name in judged}
    flags = {"fallen": judged["fallen"].to_numpy()} if "fallen" in judged else {}
    return frame.assign(**figures, **flags)


def _share(record: dict[str, Any]) -> float:
    """Sums of weights may stray past the whole by a rounding error."""
    return float(np.clip(record["precision"], 0, 1))


def _is_low(chance: float | None) -> bool:
    return chance is not None and chance < _LEVEL


def _chance_of_fall(then: dict[str, Any], now: dict[str, Any], against: bool) -> float | None:
    """Fisher's exact test, one-sided: both precisions are estimates, and many are from few rows."""
    from scipy.stats import hypergeom

    if then.get("precision") is None or now["precision"] is None:
        return None
    n_then, n_now = (round(record["covered"]) for record in (then, now))
    if not n_then or not n_now:
        return None
    right_then, right_now = round(_share(then) * n_then), round(_share(now) * n_now)
    # Negative points are borne out by a low share, so for them a rise is the fall.
    if against:
        right_then, right_now = n_then - right_then, n_now - right_now
    return float(hypergeom.cdf(right_now, n_then + n_now, right_then + right_now, n_now))


def _holm(chances: list[float | None]) -> list[float | None]:
    """Holm's correction, which holds however the rules overlap."""
    tested = sorted((chance, at) for at, chance in enumerate(chances) if chance is not None)
    corrected, highest = list(chances), 0.0
    for rank, (chance, at) in enumerate(tested):
        corrected[at] = highest = min(max(highest, chance * (len(tested) - rank)), 1.0)
    return corrected
