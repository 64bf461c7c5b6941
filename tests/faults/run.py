"""Runs jobs while the portal's parts are killed at random, and checks that nothing is lost or done twice.

python -m tests.faults.run --stack postgres --jobs 200 --seed 1
"""

import argparse
import random
import re
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import psutil

from tests.faults.services import Portal, Postgres, Redis, Service
from tests.faults.users import TABLES, User, checksum
from tests.server import COMMAND, concolor, environment, running, wait_for

SILENCE = 2  # seconds
JOBS_A_FAULT = 10  # at most
MAKE_USERS = "for name in 'abc': print(Token.issue(User.objects.create_user(name), 'faults'))"


class Stage:
    """A portal with its users, and the ways to harm it."""

    def __init__(self, folder, stack, seed, stopping):
        self.data, self.log, self.chance = folder / "data", folder / "portal.log", random.Random(seed)
        variables = stopping.enter_context(environment(self.data))
        variables |= {"CONCOLOR_WORKER_SILENCE_SECONDS": str(SILENCE), "CONCOLOR_JOBS": "2"}
        self.faults = {
            name: partial(self.kill, name) for name in ("workers.child", "workers", "concolor.web")
        }

        def kept(service):
            stopping.callback(service.stop)
            return service

        if stack == "postgres":
            database, redis = kept(Postgres()), kept(Redis(folder))
            variables |= {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
            self.faults["PostgreSQL"] = partial(self.restart, database)
            self.faults["Redis"] = partial(self.restart, redis)
            self.faults["frozen worker"] = self.freeze
        portal = kept(Portal(self.log, variables))
        self.faults["concolor serve"] = partial(self.restart, portal)
        self.hosts = [portal]
        if stack == "postgres":
            self.hosts.append(kept(Service([*COMMAND, "worker"], self.log, variables)))
        wait_for(lambda: "Concolor is at" in self.log.read_text())
        made = concolor(variables, "manage", "shell", "-v", "0", "-c", MAKE_USERS)
        assert made.returncode == 0, made.stderr
        url = f"http://127.0.0.1:{portal.port}"
        self.users = [User(url, token, self.chance.random()) for token in made.stdout.split()]

    def victims(self, module):
        """Those of one machine."""
        return wait_for(lambda: running(module, self.chance.choice(self.hosts).process))

    def kill(self, module):
        for process in self.victims(module):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def restart(self, service):
        service.crash()
        time.sleep(self.chance.uniform(0, 1.5 * SILENCE))
        service.start()

    def freeze(self):
        """A worker is given up for dead, and then comes back with its results."""
        with suppress(psutil.NoSuchProcess):
            worker = self.victims("workers")[0]
            worker.suspend()
            try:
                time.sleep(1.5 * SILENCE)
            finally:
                worker.resume()

    def attempts(self):
        return self.log.read_text().count(" started\n")


def disturb(stage, jobs):
    """Each fault strikes as a batch of jobs is getting under way. Every kind comes before any comes again."""
    struck, deck, acts = Counter(), [], []
    batch = max(1, min(JOBS_A_FAULT, jobs // len(stage.faults)))

    def is_time(mark):
        return stage.attempts() >= mark or any(act.exception() for act in acts if act.done())

    with ExitStack() as stack:
        hands = {user: stack.enter_context(ThreadPoolExecutor(1)) for user in stage.users}
        for first in range(0, jobs, batch):
            users = stage.chance.choices(stage.users, k=min(batch, jobs - first))
            mark = stage.attempts() + stage.chance.randint(1, len(users))
            acts += [hands[user].submit(user.act) for user in users]
            wait_for(partial(is_time, mark))
            time.sleep(stage.chance.uniform(0, 0.1))
            deck = deck or stage.chance.sample(list(stage.faults), len(stage.faults))
            struck[deck[-1]] += 1
            stage.faults[deck.pop()]()
    for act in acts:
        act.result()
    return struck


def result_of(stage, job):
    """The checksums of all that a job has left. It must be one folder."""
    home = stage.data / "jobs" / job["id"]
    wait_for(lambda: len(list(home.iterdir())) == 1)  # a worker that comes back late clears its own
    (folder,) = home.iterdir()
    assert {file["name"] for file in job["files"]} == {p.name for p in folder.iterdir() if p.is_file()}
    # These hold the time, or the id of the dataset.
    paths = (p for p in folder.rglob("*") if p.is_file() and p.suffix != ".npz" and p.name != "run.json")
    return {path.relative_to(folder): checksum(path.read_bytes()) for path in paths}


def calm_results(stage, wanted):
    user = stage.users[0]
    datasets = {name: user.upload(name) for name in {name for name, _ in wanted}}
    started = {(name, plan): user.start(datasets[name], plan) for name, plan in wanted}
    jobs = user.settled("jobs")
    return {key: result_of(stage, jobs[id]) for key, id in started.items()}


def check(stage):
    figures, done = Counter(), []
    for user in stage.users:
        datasets, jobs = user.settled("datasets"), user.settled("jobs")
        assert user.uploads.keys() <= datasets.keys() and user.jobs.keys() <= jobs.keys()
        for id in datasets:  # also one whose answer was lost
            (path,) = (stage.data / "uploads" / id).glob("0/*")
            assert checksum(path.read_bytes()) == checksum(TABLES[user.uploads.get(id, path.name)])
        for kind, things in (("uploads", datasets), ("jobs", jobs)):
            for thing in things.values():
                lost = re.search("3 times|kept going away", thing["error"] or "")
                assert thing["state"] == "done" or (thing["state"] == "failed" and lost), thing
                figures[f"{kind} {thing['state']}"] += 1
        done += [
            (key, result_of(stage, jobs[id])) for id, key in user.jobs.items() if jobs[id]["state"] == "done"
        ]
    log = stage.log.read_text()
    assert max(Counter(re.findall(r"job=(\S+) .* outcome=done", log)).values()) == 1
    figures["attempts repeated"] = len(re.findall(r"attempt=(?!1 )\d+ started", log))
    expected = calm_results(stage, {key for key, _ in done})
    assert done and all(result == expected[key] for key, result in done)
    return figures


def fault_run(folder, stack, jobs, seed):
    """Returns its figures. Any answer but 200 and 503 ends it."""
    with ExitStack() as stopping:
        stage = Stage(folder, stack, seed, stopping)
        struck = disturb(stage, jobs)
        figures = check(stage)
        answers = sum((user.answers for user in stage.users), Counter())
    return {**figures, "faults": dict(struck), "answers": dict(answers)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", choices=("sqlite", "postgres"), default="sqlite")
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    given, folder = parser.parse_args(), Path(tempfile.mkdtemp(prefix="concolor-faults-"))
    print(f"The data and the logs are in {folder}", flush=True)
    for name, figure in fault_run(folder, given.stack, given.jobs, given.seed).items():
        print(f"{name}: {figure}")
