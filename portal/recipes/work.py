"""The jobs that take what a recipe selects: into a new dataset, or into a file."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from analysis.methods.method import Progress
from analysis.provenance.step_wording import step_clause
from analysis.selection import Recipe
from analysis.wording import quoted
from portal.datasets.derived import derive, source_revision
from portal.datasets.models import Dataset
from portal.fairness.costs import Cost
from portal.fairness.estimates import recipe_cost
from portal.jobs.kinds import job_kind
from portal.jobs.models import Job
from portal.jobs.queue import submit
from portal.provenance.history import selection_history
from portal.results.work import file_stem
from portal.spots.inheriting import store_selection

if TYPE_CHECKING:
    from analysis.selection.apply import Selected

KEEP, WRITE = "keep-selection", "write-selection"
FILES_LAST = timedelta(hours=6)


def start_keeping(owner: Any, source: Dataset, recipe: Recipe, name: str) -> Dataset:
    origin = ". ".join([f"Selected from {quoted(source.name)}", *map(step_clause, recipe.steps)]) + "."
    name = name.strip() or f"{source.name} (selection)"
    return derive(owner, KEEP, name, origin, _spec(source, recipe), after=source.revision.reading)


def start_writing(owner: Any, source: Dataset, recipe: Recipe, extension: str) -> Job:
    Job.objects.filter(kind=WRITE, owner=owner, finished__lt=timezone.now() - FILES_LAST).delete()
    spec, reading = _spec(source, recipe) | {"extension": extension}, source.revision.reading
    return submit(WRITE, owner, source.name, spec, after=reading, parent=reading)


def _cost(job: Job) -> Cost:
    return recipe_cost(job.after, job.spec["recipe"])


@job_kind(KEEP, _cost)
def keep(job: Job, progress: Progress) -> dict[str, Any]:
    source, selected = source_revision(job.spec["source"]), _select(job, progress)
    history = selection_history(source, Recipe.from_json(job.spec["recipe"]), selected)
    return store_selection(job, source.reading, selected, history, progress)


@job_kind(WRITE, _cost)
def write_file(job: Job, progress: Progress) -> dict[str, Any]:
    from analysis.formats import write
    from analysis.store import staged

    selected = _select(job, progress)
    progress("Writing the file", None)
    with staged(job.folder) as draft:
        write(selected.dataset, draft / f"{file_stem(job.name)}.{job.spec['extension']}")
    return {"notes": selected.notes}


def _spec(source: Dataset, recipe: Recipe) -> dict[str, Any]:
    return {"source": source.revision_to_await().pk, "recipe": recipe.to_json()}


def _select(job: Job, progress: Progress) -> "Selected":
    from analysis.selection.apply import apply_recipe

    progress("Selecting data", None)
    return apply_recipe(source_revision(job.spec["source"]).load(), Recipe.from_json(job.spec["recipe"]))
