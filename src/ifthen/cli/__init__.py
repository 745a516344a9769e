"""The command line: parsing and printing only.

Commands import what they need when they run, so that `--help` waits for none of it.
"""

import sys


def start() -> None:
    """The entry point. It imports the commands itself, so that an early Ctrl-C is quiet too."""
    try:
        from ifthen.cli.main import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)
