"""A recipe is an ordered list of steps: how one is spelled, and which one suits each scale."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from analysis.errors import InputError
from analysis.params import Option
from analysis.scale import Scale
from analysis.selection import filter_steps as filters
from analysis.selection import transform_steps as transforms
from analysis.selection.step import Step

if TYPE_CHECKING:
    from analysis.dataset import Dataset

MAX_STEPS = 50

STEPS: dict[str, type[Step]] = {
    step.name: step
    for step in (
        filters.Arrays,
        filters.Genes,
        filters.Present,
        filters.Calls,
        filters.Variation,
        filters.Level,
        filters.Spread,
        filters.Top,
        filters.Rank,
        filters.Deviation,
        filters.Expressed,
        transforms.Clip,
        transforms.Log2,
        transforms.LogCpm,
        transforms.Quantile,
        transforms.RemoveBatch,
        transforms.Center,
        transforms.Standardize,
        transforms.ZeroTime,
        transforms.Collapse,
        transforms.Impute,
    )
}


def _plain_spelling(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.lower()).replace("centre", "center").replace("ise", "ize")


_BY_SPELLING = {_plain_spelling(name): name for name in STEPS}


@dataclass(frozen=True)
class Recipe:
    steps: tuple[Step, ...] = ()

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """From a list of `{"step": "top", "n": 500}` or `"top:n=500"`, or an object with one as "recipe"."""
        items = data.get("recipe") if isinstance(data, Mapping) else data
        if not isinstance(items, list | tuple):
            raise InputError('A recipe is a list of steps, such as [{"step": "present", "percent": 80}].')
        if len(items) > MAX_STEPS:
            raise InputError(f"A recipe may have {MAX_STEPS} steps, and this one has {len(items):,}.")
        return cls(tuple(_parse_step(item, position) for position, item in enumerate(items, 1)))

    def to_json(self) -> list[dict[str, Any]]:
        return [step.to_json() for step in self.steps]


def proposed_recipe(data: Dataset | Scale) -> Recipe:
    scale, arrays = (data, 2) if isinstance(data, Scale) else (data.scale, len(data.arrays))
    # A single array has no spread to rank by, and centering would turn it into zeros.
    variable = ["top:n=2000", "center:genes=mean"] if arrays > 1 else []
    proposals = {
        Scale.LOG_RATIO: ["present:percent=80"],
        Scale.RATIO: ["log2", "present:percent=80"],
        Scale.LOG_INTENSITY: variable,
        Scale.INTENSITY: ["clip:floor=20", "log2", *variable],
        Scale.COUNT: ["expressed", "log-cpm", *variable],
        Scale.TPM: [f"level:above=1,count={min(arrays, 2)}", "log2:offset=1", *variable],
    }
    return Recipe.from_json(proposals[scale])


def step_error(position: int, name: str, problem: object) -> InputError:
    return InputError(f"Step {position} ({name}): {problem}")


def _parse_step(item: Any, position: int) -> Step:
    if isinstance(item, str):
        typed = item.partition(":")[0]
    elif isinstance(item, Mapping) and isinstance(item.get("step"), str):
        typed = item["step"]
    else:
        raise InputError(f'Step {position} needs a name, as in {{"step": "log2"}}; it is {item!r:.60}.')
    name = _BY_SPELLING.get(_plain_spelling(typed))
    if name is None:
        raise InputError(f"Step {position}: there is no step {typed!r:.60} (there are: {', '.join(STEPS)}).")
    try:
        if isinstance(item, str):
            return STEPS[name].parse(_spelled_options(item.partition(":")[2], STEPS[name]))
        return STEPS[name].parse({key: value for key, value in item.items() if key != "step"})
    except InputError as error:
        raise step_error(position, name, error) from None


def _spelled_options(text: str, step: type[Step]) -> dict[str, str]:
    declared = {option.name: option for option in step.options()}
    options: dict[str, str] = {}
    # A comma parts two options only before `key=`, since array names hold commas too.
    for pair in filter(str.strip, re.split(r",(?=\s*[\w-]+\s*=)", text)):
        key, equals, value = pair.partition("=")
        if not equals:  # as in top:500
            key, value = next(iter(declared), pair), pair
        key = key.strip().lower().replace("-", "_")
        if key in options:
            raise InputError(f"{key}: is given twice")
        options[key] = _plain_value(value.strip(), declared[key]) if key in declared else value
    return options


def _plain_value(value: str, option: Option) -> str:
    if option.choices:
        return value.lower()
    if option.kind == "integer" and re.fullmatch(r"\d{1,3}(,\d{3})+", value):
        return value.replace(",", "")
    return value.removesuffix("%") if option.kind == "number" and option.maximum == 100 else value
