"""The Analyse page: a recipe beside a method's options, all made from their declarations."""

from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from analysis.errors import InputError
from analysis.methods import METHODS
from analysis.methods.method import Method
from analysis.selection import STEPS
from portal.datasets.models import Dataset
from portal.jobs.models import Job
from portal.owned import visible_or_404
from portal.results.forms import Fieldset
from portal.results.inputs import candidates, further_inputs
from portal.results.work import method_named, start_method


@dataclass(frozen=True)
class Plan:
    """What the page's form holds."""

    method: Method[Any]
    steps: list[Fieldset]
    options: Fieldset
    inputs: dict[str, str]

    @classmethod
    def of(cls, spec: dict[str, Any]) -> Self:
        method = method_named(spec["method"])
        steps = [Fieldset(STEPS[step["step"]], f"step{i}", step) for i, step in enumerate(spec["recipe"])]
        return cls(method, steps, Fieldset(method.params, "params", spec["params"]), spec["inputs"])

    @classmethod
    def submitted(cls, form: QueryDict) -> Self:
        """Each step has a hidden field `step`, with its name and the prefix of its own fields."""
        method = method_named(str(form.get("method", "")))
        listed = [entry.partition(" ") for entry in form.getlist("step")]
        if any(name not in STEPS for name, _, _ in listed):
            raise InputError("The recipe has a step that does not exist. Reload the page.")
        steps = [Fieldset.submitted(STEPS[name], prefix, form) for name, _, prefix in listed]
        return cls(method, steps, Fieldset.submitted(method.params, "params", form), _inputs_in(form, method))

    @property
    def valid(self) -> bool:
        return not any(fieldset.problems for fieldset in (*self.steps, self.options))

    @property
    def recipe(self) -> list[dict[str, Any]]:
        return [{"step": step.about["name"], **step.values} for step in self.steps]


@require_http_methods(["GET", "HEAD", "POST"])
def analyse(request: HttpRequest, id: UUID) -> HttpResponse:
    """`?from=JOB` starts from an earlier run; `?method=NAME` and `?INPUT=ID` choose ahead."""
    dataset = visible_or_404(request, Dataset, id)
    if not dataset.revision.reading.is_done:
        return redirect(dataset)
    if request.method != "POST":
        return _page(request, dataset, _first_plan(request, dataset))
    plan = Plan.submitted(request.POST)
    if not plan.valid:
        return _page(request, dataset, plan, "Nothing has been run yet: see the marked options.")
    try:
        params = plan.options.values
        return redirect(
            start_method(request.user, dataset, plan.method.name, params, plan.recipe, plan.inputs)
        )
    except InputError as error:
        return _page(request, dataset, plan, str(error))


def _first_plan(request: HttpRequest, dataset: Dataset) -> Plan:
    if "from" in request.GET:
        return Plan.of(visible_or_404(request, Job.objects.results(), request.GET["from"]).spec)
    method = method_named(request.GET.get("method", "cluster"))
    recipe, inputs = dataset.revision.reading.outcome["recipe"], _inputs_in(request.GET, method)
    return Plan.of({"method": method.name, "recipe": recipe, "params": {}, "inputs": inputs})


def _inputs_in(form: QueryDict, method: Method[Any]) -> dict[str, str]:
    return {name: str(form[name]) for name in further_inputs(method) if form.get(name)}


def _page(request: HttpRequest, dataset: Dataset, plan: Plan, error: str = "") -> HttpResponse:
    inputs = [
        {
            "declared": declared,
            "title": name.replace("_", " ").capitalize(),
            "choices": candidates(request.user, declared).values("id", "name"),
            "chosen": plan.inputs.get(name),
        }
        for name, declared in further_inputs(plan.method).items()
    ]
    context = {
        "dataset": dataset,
        "facts": dataset.revision.reading.outcome,
        "plan": plan,
        "inputs": inputs,
        "methods": METHODS.values(),
        "blank_steps": [Fieldset(step, "NEW") for step in STEPS.values()],
        "error": error,
    }
    return render(request, "results/analyse.html", context, status=422 if error else 200)
