"""What a selection step declares about itself. A declaration imports its computation only when it is run."""

from __future__ import annotations

import re
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from analysis.params import Params

if TYPE_CHECKING:
    from analysis.dataset import Dataset
    from analysis.selection.outcome import Outcome


def _split_names(given: Any) -> Any:
    if isinstance(given, str):
        return [name.strip() for name in re.split(r"[|\n]", given) if name.strip()]
    return given


Names = Annotated[tuple[str, ...], BeforeValidator(_split_names), Field(max_length=1_000_000)]
Percent = Annotated[float, Field(ge=0, le=100)]
AxisName = Literal["genes", "arrays"]


class Step(Params):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    computation: ClassVar[str]  # "module:function", within this package
    display: ClassVar[bool] = False  # makes false discoveries, so no statistical test may follow it

    def run(self, dataset: Dataset) -> Outcome:
        return resolve_name(f"{__package__}.{self.computation}")(dataset, self)

    def to_json(self) -> dict[str, Any]:
        """With its defaults written out, so that a stored recipe outlives a change of default."""
        return {"step": self.name, **self.model_dump(mode="json", exclude_none=True)}
