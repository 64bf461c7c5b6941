"""Keeps the portal's processes running, and stops them together."""

import logging
import signal
import time
from collections.abc import Mapping

from workers.lifeline import PATIENCE, reap, spawn

RESTART_PAUSE = 2  # so that a process which cannot start does not spin

logger = logging.getLogger(__name__)


def supervise(modules: Mapping[str, tuple[int, ...]]) -> None:
    """Runs each module with its descriptors, and again whenever it dies, until told to stop."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda number, frame: signals.append(number))
    running = {module: spawn(module, *descriptors) for module, descriptors in modules.items()}
    next_restart = time.monotonic() + RESTART_PAUSE
    try:
        while not signals:
            for module, process in running.items():
                if process.poll() is not None and time.monotonic() >= next_restart:
                    logger.warning("%s ended with status %s, and is started again", module, reap(process))
                    running[module] = spawn(module, *modules[module])
                    next_restart = time.monotonic() + RESTART_PAUSE
            time.sleep(0.1)
    finally:
        deadline = time.monotonic() + PATIENCE
        for process in running.values():
            process.terminate()
        for process in running.values():
            reap(process, max(0, deadline - time.monotonic()))
