"""Child processes that cannot outlive their parent, however it dies."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable

PATIENCE = 8  # seconds to stop in; Docker allows ten


def spawn(module: str, *descriptors: int) -> subprocess.Popen[bytes]:
    """Runs a module in a fresh interpreter. It inherits the descriptors; their numbers are its arguments."""
    return subprocess.Popen(
        # -P: otherwise a user's own analysis.py in the working folder would shadow ours.
        [sys.executable, "-P", "-m", module, *map(str, descriptors)],
        stdin=subprocess.PIPE,
        pass_fds=descriptors,
        # Ctrl-C reaches only the parent, which stops its children in order. A session of its own would do
        # that too, but Linux compares priorities only within one.
        process_group=0,
    )


def when_orphaned(act: Callable[[], object]) -> None:
    """In a spawned child: acts once the parent has gone, which closes the pipe on standard input."""

    def watch() -> None:
        os.read(0, 1)
        act()
        # Python drops a signal handler's SystemExit if it falls inside a finaliser.
        time.sleep(PATIENCE)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def reap(process: subprocess.Popen[bytes], patience: float = 0) -> int:
    """Gives a spawned child so many seconds to end, then kills it and whatever it forked."""
    try:
        process.wait(patience)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
    assert process.stdin
    process.stdin.close()
    return process.wait()
