"""One self-contained page about a model, for a reader who does not program."""

from ifthen import extras

extras.require("report", "jinja2", "matplotlib")
