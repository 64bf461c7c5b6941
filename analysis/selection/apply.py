"""Runs a recipe on a dataset."""

from dataclasses import dataclass

import numpy as np

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.selection.outcome import Outcome
from analysis.selection.recipe import Recipe, step_error
from analysis.selection.step import Step
from analysis.wording import counted


@dataclass(frozen=True)
class Left:
    """What remains after a step."""

    step: str
    genes: int
    arrays: int


@dataclass(frozen=True)
class Selected:
    dataset: Dataset
    notes: list[str]
    left: list[Left]


def apply_recipe(dataset: Dataset, recipe: Recipe) -> Selected:
    notes: list[str] = []
    left = []
    for position, step in enumerate(recipe.steps, 1):
        try:
            outcome = run_step(dataset, step)
            check_something_left(dataset, outcome)
        except InputError as error:
            raise step_error(position, step.name, error) from None
        dataset = outcome.dataset
        notes += outcome.notes
        left.append(Left(step.name, *dataset.shape))
    return Selected(dataset, notes, left)


def run_step(dataset: Dataset, step: Step) -> Outcome:
    # 0 / 0 is how a statistic comes to be missing, and the steps check for overflow themselves.
    with np.errstate(all="ignore"):
        return step.run(dataset)


def check_something_left(before: Dataset, outcome: Outcome) -> None:
    for noun, had, has in zip(("gene", "array"), before.shape, outcome.dataset.shape, strict=True):
        if not has:
            sentences = (
                f"leaves none of the {counted(had, noun)}.",
                *outcome.notes,
                "Loosen it or take it out.",
            )
            raise InputError(" ".join(sentences))
