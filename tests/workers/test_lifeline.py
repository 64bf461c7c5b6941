import subprocess
import sys

from tests.server import PATIENCE

DEAF = """
import time
from workers import lifeline
lifeline.PATIENCE = 0.1
lifeline.when_orphaned(lambda: print("asked", flush=True))
time.sleep(600)
"""


def test_an_orphan_that_does_not_stop_when_asked_ends_all_the_same():
    ended = subprocess.run(
        [sys.executable, "-c", DEAF], input="", capture_output=True, text=True, timeout=PATIENCE
    )
    assert (ended.stdout, ended.returncode) == ("asked\n", 1)
