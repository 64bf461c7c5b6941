"""One array's spots, measured and judged: their values, and why any is left out."""

import operator
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.dataset import Floats, Mask
from analysis.errors import InputError
from analysis.scale import Scale
from analysis.spots.array import Array, find_heading
from analysis.spots.layout import AGILENT
from analysis.spots.normalise import dye_bias
from analysis.spots.options import MEASUREMENTS, QUALITIES, Condition, SpotOptions
from analysis.spots.printing import Print
from analysis.wording import quoted

Faults = NDArray[np.uint32]  # a bit for each of `fault_names`
_COMPARISONS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
_SCALES = {"log-ratio": Scale.LOG_RATIO, "ratio": Scale.RATIO, "log-intensity": Scale.LOG_INTENSITY}


@dataclass(frozen=True, eq=False)
class Measured:
    values: Floats  # the chosen measurement, also of the spots that are left out
    faults: Faults
    raw_ratios: Floats  # log2, red over green as scanned
    ratios: Floats  # the same, normalised
    intensities: Floats
    remark: str  # completes "The array …" if it could not be normalised as asked


def fault_names(options: SpotOptions) -> list[str]:
    tests = [" and ".join(options.filter)] if options.filter and options.join == "or" else options.filter
    return [
        "empty",
        "control",
        "flagged",
        *(f"fails {text}" for text in tests),
        "no net signal" if _named(options.measurement) else "no value",
    ]


def is_normalised(measurement: str) -> bool:
    return _named(measurement) in ("log-ratio", "ratio")


def scale_of(measurement: str) -> Scale:
    """A column's is told from its heading."""
    if name := _named(measurement):
        return _SCALES.get(name, Scale.INTENSITY)
    if re.search(r"(?i)error|pvalue|sd\b|std dev", measurement):
        return Scale.INTENSITY
    if re.search(r"(?i)^log.*rat", measurement):
        return Scale.LOG_RATIO
    is_ratio = re.search(r"(?i)ratio|(^|_|m)rat(\d|$)|^(R/G|G/R)", measurement)
    return Scale.RATIO if is_ratio else Scale.INTENSITY


def measure(array: Array, printed: Print, options: SpotOptions, swapped: bool) -> Measured:
    red, green = array.net("red"), array.net("green")
    raw, intensities = np.log2(red / green), np.log2(red * green) / 2
    # Filters see the log ratio before it is normalised, since they may decide what it is normalised by.
    failures = [~_meets(array, Condition.parse(text), raw, intensities) for text in options.filter]
    if failures and options.join == "or":
        failures = [np.all(failures, axis=0)]
    failures = [
        printed.empty & (not options.keep_empty),
        printed.control & (not options.keep_controls),
        array.spots["flagged"].to_numpy() & (not options.keep_flagged),
        *failures,
    ]
    usable = ~np.any(failures, axis=0) if options.fit == "passing" else np.ones(len(array), bool)
    bias, remark = dye_bias(raw, intensities, array["block"], usable, options.normalize)
    ratios = raw - bias
    values = _retrieved(array, options.measurement, ratios, intensities, swapped)
    faults = np.zeros(len(array), np.uint32)
    for bit, failed in enumerate([*failures, np.isnan(values)]):
        faults |= failed.astype(np.uint32) << bit
    return Measured(values, faults, raw, ratios, intensities, remark)


def losses(faults: Faults, options: SpotOptions) -> dict[str, int]:
    """How many spots have each fault. A spot may have several."""
    return {name: int(np.count_nonzero(faults >> bit & 1)) for bit, name in enumerate(fault_names(options))}


def _named(name: str) -> str | None:
    """One of our own quantities. "Log Ratio", with its space, is GenePix's column."""
    return next(
        (known for known in (*MEASUREMENTS, *QUALITIES) if known == name.lower().replace("_", "-")), None
    )


def _retrieved(array: Array, name: str, ratios: Floats, intensities: Floats, swapped: bool) -> Floats:
    if swapped:
        name = {"red": "green", "green": "red"}.get(name.lower(), name)
    values, scale = _quantity(array, name, ratios, intensities), scale_of(name)
    if array.header.format == AGILENT and scale is Scale.LOG_RATIO and not _named(name):
        values = values * np.log2(10)  # Feature Extraction's own is to base 10
    if swapped and scale is Scale.RATIO:
        return 1 / np.where(values == 0, np.nan, values)
    return -values if swapped and scale is Scale.LOG_RATIO else values


def _quantity(array: Array, name: str, ratios: Floats, intensities: Floats) -> Floats:
    def over_background(channel: str) -> Floats:
        return array[channel] / np.maximum(array[f"{channel}_background"], 1)

    match known := _named(name):
        case None:
            return array.numbers(name)
        case "log-ratio":
            return ratios
        case "ratio":
            return np.exp2(ratios)
        case "log-intensity":
            return intensities
        case "red" | "green":
            return array.net(known)
        case "signal-over-background":
            return np.minimum(over_background("red"), over_background("green"))
        case "red-over-background" | "green-over-background":
            return over_background(known.partition("-")[0])
    if known not in array.spots.columns or np.isnan(array[known]).all():
        raise InputError(f"{array.header.file} does not give its spots' {known}.")
    return array[known]


def _meets(array: Array, condition: Condition, ratios: Floats, intensities: Floats) -> Mask:
    """A spot with no number to compare meets nothing."""
    column, sign, value = condition
    is_label = not _named(column) and find_heading(array.labels.columns, column)
    is_number = re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", value)
    if sign == "contains" or (sign in ("=", "!=") and (is_label or not is_number) and not _named(column)):
        texts = array.text(column).str.to_lowercase()
        if sign == "contains":
            return texts.str.contains(value.lower(), literal=True).to_numpy()
        return _COMPARISONS[sign](texts, value.lower()).to_numpy()
    if not is_number:
        raise InputError(f"The filter {quoted(' '.join(condition))} must end in a number.")
    numbers = _quantity(array, column, ratios, intensities)
    return _COMPARISONS[sign](numbers, float(value.replace(",", "."))) & ~np.isnan(numbers)
