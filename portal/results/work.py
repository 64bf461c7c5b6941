"""The job that runs a method on a dataset."""

import re
from collections.abc import Mapping
from typing import Any

from analysis.errors import InputError
from analysis.methods import METHODS
from analysis.methods.method import MATRIX, Method, Progress
from analysis.selection import Recipe
from portal.datasets.models import Dataset
from portal.jobs.kinds import job_kind
from portal.jobs.models import METHOD, Job
from portal.jobs.queue import submit
from portal.results.inputs import check_inputs, load_inputs

# Comparing all pairs of genes or arrays costs about cells × the longer side; this much takes a second or two.
LONG_WORK = 10**10
SLOW_CHOICES = ("kendall", "spearman", "manhattan", "centroid", "divisive", "optimal")
SLOW_FACTOR = 30


def method_named(name: str) -> Method[Any]:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r:.60} (there are: {', '.join(METHODS)}).")
    return METHODS[name]


def start_method(
    owner: Any,
    dataset: Dataset,
    method_name: str,
    params: Mapping[str, Any],
    recipe: Any,
    inputs: Mapping[str, str] | None = None,
) -> Job:
    """Checks all that needs no data, and queues the job. It waits if the dataset is still being read."""
    method, revision, inputs = method_named(method_name), dataset.revision, dict(inputs or {})
    check_inputs(owner, method, inputs)
    spec = {
        "method": method.name,
        "params": method.params.parse(params).model_dump(mode="json"),
        "recipe": Recipe.from_json(recipe).to_json(),
        "inputs": inputs,
    }
    if not revision.reading.is_unfinished:
        revision.check_read()
    return submit(METHOD, owner, dataset.name, spec, revision=revision, after=revision.reading)


def file_stem(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", name)[:50].strip("._") or "result"


def _is_long(job: Job) -> bool:
    facts = job.revision.reading.outcome if job.revision else {}
    genes, arrays = facts.get("genes", 0), facts.get("arrays", 0)
    genes = min([genes, *(step["n"] for step in job.spec["recipe"] if step["step"] == "top")])
    slow = any(value in SLOW_CHOICES for value in job.spec["params"].values())
    return genes * arrays * max(genes, arrays) * (SLOW_FACTOR if slow else 1) > LONG_WORK


@job_kind(METHOD, _is_long)
def run(job: Job, progress: Progress) -> dict[str, Any]:
    from analysis.methods.runner import Loaded, Origin, run_method

    revision, method = job.revision, method_named(job.spec["method"])
    if revision is None:
        raise InputError("Its dataset was deleted.")
    revision.check_read()
    origin = Origin(files=revision.reading.outcome["files"], options=revision.options)
    inputs = {MATRIX.name: Loaded(revision.load(), origin)} | load_inputs(
        job.owner, method, job.spec["inputs"]
    )
    params, recipe = method.params.parse(job.spec["params"]), Recipe.from_json(job.spec["recipe"])
    stem = file_stem(revision.dataset.name)
    return {"notes": run_method(method, params, inputs, recipe, stem, job.folder, progress).notes}
