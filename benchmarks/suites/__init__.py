"""A suite is a module with `measure(options)`, giving raw figures, and `show(figures, options)`."""

from benchmarks.suites import commands, large, passes, scale, small

SUITES = {"small": small, "large": large, "passes": passes, "scale": scale, "commands": commands}
