"""What can be chosen when data is retrieved from spots. Reading this loads no NumPy."""

import re
from typing import Literal, NamedTuple

from pydantic import Field, field_validator

from analysis.errors import InputError
from analysis.params import Params

MEASUREMENTS = {
    "log-ratio": "Normalised log2 ratio",
    "ratio": "Normalised ratio",
    "log-intensity": "Mean log2 signal",
    "red": "Net red signal",
    "green": "Net green signal",
}
QUALITIES = {
    "correlation": "Regression correlation",
    "signal-over-background": "Signal over background",
    "red-over-background": "Red signal over background",
    "green-over-background": "Green signal over background",
    "saturation": "Saturated pixels (%)",
    "flag": "Flag",
}
OPERATORS = (">", ">=", "<", "<=", "=", "!=", "contains")
MOST_FILTERS = 24

# The last operator counts, since GenePix has headings such as "% > B635+1SD".
_CONDITION = re.compile(r"(.+)(>=|<=|!=|(?<![<>!=])==?|>|<| contains )(.+)", re.IGNORECASE)


class Condition(NamedTuple):
    column: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        found = _CONDITION.fullmatch(text[:500].replace("≥", ">=").replace("≤", "<="))
        if not found or not all(parts := [part.strip(" \"'") for part in found.groups()]):
            raise InputError(
                f"{text!r:.80} is not a column, an operator ({', '.join(OPERATORS)}) and a value, "
                "as in 'correlation > 0.6'"
            )
        return cls(parts[0], parts[1].lower().replace("==", "="), parts[2])


class SpotOptions(Params):
    measurement: str = Field(
        "log-ratio", description=f"What to retrieve: {', '.join(MEASUREMENTS)}, or any column of numbers."
    )
    normalize: Literal["none", "median", "loess", "print-tip"] = Field(
        "loess", description="How each array's dye bias is removed. Arrays too small for loess get median."
    )
    fit: Literal["all", "passing"] = Field(
        "all", description="Estimate the bias from all spots, as limma does, or from those that pass."
    )
    id_column: str | None = Field(
        None,
        description="The column that holds the gene id. By default ID, or the nearest that the format has.",
    )
    swap: tuple[str, ...] = Field((), description="The arrays whose dyes were swapped.")
    leave_out: tuple[str, ...] = Field((), description="The arrays not to use.")
    filter: tuple[str, ...] = Field(
        (),
        max_length=MOST_FILTERS,
        description="What a spot must meet, as in 'correlation > 0.6'. "
        f"It names {', '.join(QUALITIES)}, a measurement or any column.",
    )
    join: Literal["and", "or"] = Field("and", description="Whether a spot must meet every filter, or any.")
    keep_flagged: bool = Field(False, description="Use flagged spots too.")
    keep_empty: bool = Field(False, description="Use empty spots too.")
    keep_controls: bool = Field(False, description="Use controls too.")
    collapse: Literal["mean", "median", "none"] = Field(
        "mean", description="How the spots of one id are merged; none keeps a row for every spot."
    )
    collapse_by: str | None = Field(
        None, description="Merge by this column, such as a gene name, instead of the id."
    )

    @field_validator("filter")
    @classmethod
    def _well_formed(cls, filters: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(" ".join(Condition.parse(text)) for text in filters)
