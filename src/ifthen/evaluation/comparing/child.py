"""A worker's first act. It imports nothing slow, so that an early Ctrl-C finds it ready."""

import os
import signal
import threading
import time


def follow(parent: int) -> None:
    """Ctrl-C is for the parent to act on; and if the parent is killed, the worker goes too."""

    def watch() -> None:
        while os.getppid() == first:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows a launcher may stand between the two.
    first = os.getppid() if os.name == "nt" else parent
    threading.Thread(target=watch, daemon=True).start()
