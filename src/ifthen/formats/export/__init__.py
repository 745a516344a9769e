"""Rule sets for other systems. `formulas` says what to compute, and the rest how to write it."""
