"""What a recipe would leave of a dataset, and whether a method would take it."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from analysis.errors import InputError
from analysis.methods.method import GENE_LIST, Method
from analysis.params import Params
from analysis.selection import Recipe
from analysis.selection.filter_steps import Genes
from analysis.selection.preview import StepPreview, preview_recipe
from portal.datasets.models import Revision
from portal.datasets.opened import content_key, opened
from portal.owned import one_or_404
from portal.results.inputs import candidates


class Outlook(BaseModel):
    steps: list[StepPreview | None] = Field(
        description="One for each step of the recipe; null if the method leaves it out, or it is not reached."
    )
    left_out: list[int] = Field(description="The steps that the method does not follow, counted from 0.")
    genes: int | None = None
    arrays: int | None = None
    estimated: bool = Field(False, description="A costly step was only sketched.")
    refusal: str | None = Field(None, description="Why a run would fail.")
    notes: list[str]


def foresee(
    user: Any,
    revision: Revision,
    recipe: Recipe,
    method: Method[Any] | None = None,
    params: Params | None = None,
    inputs: Mapping[str, str] | None = None,
) -> Outlook:
    """Follows `analysis.methods.runner.run_method` as far as the method's check, which needs `params`."""
    matrix = opened(revision)
    followed, notes = method.adapt_recipe(recipe, matrix.scale) if method else (recipe, ())
    steps = followed.steps
    if inputs and GENE_LIST.name in inputs:
        steps += (Genes(names=one_or_404(candidates(user, GENE_LIST), inputs[GENE_LIST.name]).ids),)
    preview = preview_recipe(matrix, Recipe(steps), content_key(revision))
    shown = {id(step): found for step, found in zip(steps, preview.steps, strict=False)}
    outlook = Outlook(
        steps=[shown.get(id(step)) for step in recipe.steps],
        left_out=[i for i, step in enumerate(recipe.steps) if not any(step is kept for kept in steps)],
        estimated=any(step.estimated for step in preview.steps),
        refusal=preview.refusal,
        notes=list(notes),
    )
    if preview.dataset is None:
        if len(preview.steps) > len(followed.steps):
            outlook.refusal = "None of the gene list's genes is among those that the recipe leaves."
        return outlook
    outlook.genes, outlook.arrays = preview.dataset.shape
    try:
        if method and params:
            method.check(preview.dataset, params)
    except InputError as error:
        outlook.refusal = str(error)
    return outlook
