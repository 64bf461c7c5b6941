"""How often a process of ours searches for garbage."""

import atexit
import gc


def collect_rarely() -> None:
    """Imports and pages make many objects and little garbage. Searching them took a quarter of a start."""
    gc.set_threshold(100_000, 2, 2)
    atexit.register(gc.freeze)
