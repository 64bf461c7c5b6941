"""The worker, as `concolor serve` and `concolor worker` start it."""

import os
import signal

import django

from analysis.garbage import collect_rarely
from workers.lifeline import when_orphaned

collect_rarely()
when_orphaned(lambda: os.kill(os.getpid(), signal.SIGTERM))
django.setup()

from workers.app import run_worker  # noqa: E402 (the models need Django to be set up)

run_worker()
