"""A kind of job that does as its spec says."""

import os
import signal
import time

from analysis.compute import thread_count
from analysis.errors import InputError
from analysis.store import staged
from portal.jobs.kinds import job_kind

TROUBLES = {"input": InputError("Line 3 is wrong."), "memory": MemoryError(), "bug": KeyError("secret")}


@job_kind("toy", is_long=lambda job: job.spec.get("long", False))
def toy(job, progress):
    with staged(job.folder) as draft:
        (draft / "made.txt").write_text("made")
        progress("Toying", 0.5)
        if job.attempt <= job.spec.get("deaths", 0):
            os.kill(os.getpid(), signal.SIGKILL)
        if "trouble" in job.spec:
            raise TROUBLES[job.spec["trouble"]]
        time.sleep(job.spec.get("seconds", 0))
    return {"process": os.getpid(), "threads": thread_count()}
