"""How often a process of ours searches for garbage."""

import atexit
import gc
import time

INTERVAL = 2  # seconds


def collect_rarely() -> None:
    """Imports and pages make many objects and little garbage. Searching them took a quarter of a start."""
    gc.set_threshold(100_000, 2, 2)
    atexit.register(gc.freeze)


def keep_collecting() -> None:
    """Python counts objects, not bytes, and the few that a page leaves behind may hold a genome's ids."""
    while True:
        time.sleep(INTERVAL)
        gc.collect()
