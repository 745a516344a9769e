"""A suite is a module with `measure(options)`, giving raw figures, and `show(figures, options)`."""

from benchmarks.suites import (
    agent,
    commands,
    genetics,
    interactions,
    large,
    lcs_speed,
    multiplexers,
    noise,
    passes,
    rare,
    regression,
    scale,
    small,
    trepan,
)

SUITES = {
    "small": small,
    "large": large,
    "rare": rare,
    "interactions": interactions,
    "noise": noise,
    "passes": passes,
    "scale": scale,
    "commands": commands,
    "lcs-speed": lcs_speed,
    "multiplexers": multiplexers,
    "genetics": genetics,
    "regression": regression,
    "agent": agent,
    "trepan": trepan,
}
