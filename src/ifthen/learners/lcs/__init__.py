"""Michigan-style learning classifier systems: one engine, and a credit scheme for each task."""
