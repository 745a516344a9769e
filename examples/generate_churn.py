"""Write two tables of generated customers: one to learn from, and one to predict for.

Nobody in them is real. A customer is likely to churn when on a monthly contract for under a year,
or after four calls to support, so it is easy to see whether the learned rules are right.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd


def customers(n_rows: int, random: np.random.Generator) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "customer_id": [f"GEN-{number:05}" for number in range(n_rows)],
            "contract": random.choice(["monthly", "yearly", "two-year"], n_rows, p=[0.6, 0.2, 0.2]),
            "months": random.integers(1, 37, n_rows),
            "support_calls": random.poisson(2, n_rows),
            "fee": np.where(random.random(n_rows) < 0.05, np.nan, random.uniform(20, 90, n_rows)),
        }
    ).round(2)
    at_risk = (table.contract.eq("monthly") & table.months.lt(12)) | table.support_calls.ge(4)
    churned = random.random(n_rows) < np.where(at_risk, 0.85, 0.06)
    return table.assign(churned=np.where(churned, "yes", "no"))


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    every = customers(2005, np.random.default_rng(0))
    every[:2000].to_csv(folder / "generated-churn.csv", index=False)
    every[2000:].drop(columns="churned").to_csv(folder / "generated-new.csv", index=False)
    print(f"Wrote generated customers, none of them real, to {folder.resolve()}")
