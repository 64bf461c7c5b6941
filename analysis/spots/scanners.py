"""What each image-analysis program calls things. The signals are the columns that limma takes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from analysis.dataset import Floats
from analysis.errors import InputError
from analysis.spots.array import Geometry, base_name
from analysis.spots.layout import AGILENT, GENEPIX, SCANALYZE, SMD, SPOT
from analysis.spots.pairing import channel_of
from analysis.spots.scanner_file import ScannerFile

USUAL_PIXEL = 10  # micrometres
Quantities = dict[str, Floats]


@dataclass(frozen=True)
class Dialect:
    columns: dict[str, str | None]  # each quantity's heading, if the file has it
    derive: Callable[[Quantities], Quantities]  # the quantities that are worked out from those
    id_columns: tuple[str, ...] = ()
    annotations: tuple[str, ...] = ()
    header: dict[str, Any] = field(default_factory=dict)


def _signals(file: ScannerFile, *names: str | tuple[str, ...]) -> dict[str, str | None]:
    quantities = ("red", "green", "red_background", "green_background")
    headings = (file.need(name) if isinstance(name, str) else file.need(*name) for name in names)
    return dict(zip(quantities, headings, strict=True))


def _worse_saturation(given: Quantities) -> Quantities:
    if "red_saturation" not in given or "green_saturation" not in given:
        return {}
    return {"saturation": np.fmax(given["red_saturation"], given["green_saturation"])}


def _genepix(file: ScannerFile) -> Dialect:
    signals = (re.fullmatch(r"(?i)F\s?(\w+)[\s_]+(Mean|Median)", heading) for heading in file.headings)
    channels = list(dict.fromkeys(found[1] for found in signals if found))
    red, green = _red_and_green(file, channels)
    level = "Mean" if file.find(f"F{red} Mean", f"F{green} Mean") else "Median"
    columns = _signals(file, f"F{red} {level}", f"F{green} {level}", f"B{red} Median", f"B{green} Median") | {
        **{name: file.need(name) for name in ("block", "row", "column")},
        **{name: file.find(name) for name in ("x", "y")},
        "diameter": file.find("Dia.", "Dia", "Diameter"),
        "flag": file.find("Flags"),
        "squared": next((h for h in file.headings if re.match(r"(?i)Rgn[\s_]R(?!atio)", h)), None),
        "red_saturation": file.find(f"F{red} % Sat."),
        "green_saturation": file.find(f"F{green} % Sat."),
    }

    def derive(given: Quantities) -> Quantities:
        found = _worse_saturation(given)
        if "squared" in given:
            found["correlation"] = np.sqrt(np.maximum(given["squared"], 0))
        if "flag" in given:
            found["bad"] = (given["flag"] < 0).astype(float)  # 100 marks a good spot
        return found

    origin, jpeg_origin = (file.remarked_numbers(name) for name in ("ImageOrigin", "JpegOrigin"))
    geometry = Geometry(
        pixel_size=_pixel_size(file, "PixelSize"),
        origin=(origin[0], origin[1]) if len(origin) == 2 else (0, 0),
        jpeg_origin=(jpeg_origin[0], jpeg_origin[1]) if len(jpeg_origin) == 2 else None,
    )
    entries = [entry for entry in file.remark("ImageFiles", "FileName").split("\t") if entry]
    images = []
    if len(entries) == len(channels):
        for channel in (red, green):
            entry = entries[channels.index(channel)]
            paged = re.fullmatch(r"(.*) (\d{1,3})", entry)
            images.append((base_name(paged[1]), int(paged[2])) if paged else (base_name(entry), None))
    header = {"geometry": geometry, "images": images, "jpeg": base_name(file.remark("JpegImage"))}
    return Dialect(columns, derive, ("ID", "Name"), ("GeneName", "Description", "ControlType"), header)


def _red_and_green(file: ScannerFile, channels: list[str]) -> tuple[str, str]:
    if len(channels) < 2:
        raise InputError(
            f"{file.name} has {'one colour' if channels else 'no signals'}: a two-colour GenePix file has "
            "columns such as “F635 Mean” and “F532 Mean”."
        )
    # Some versions number the channels, and give their wavelengths in the header.
    stated = file.remarked_numbers("Wavelengths") or file.remarked_numbers("ImageName")
    lengths = {}
    for at, channel in enumerate(channels):
        if channel.isdecimal() and int(channel) > 100:
            lengths[channel] = float(channel)
        elif len(stated) == len(channels) and stated[at] > 100:
            lengths[channel] = stated[at]
        else:
            lengths[channel] = 532 if (at if channel.isdecimal() else channel_of(channel)) else 635
    red = min(channels, key=lambda channel: abs(lengths[channel] - 635))
    return red, min((c for c in channels if c != red), key=lambda channel: abs(lengths[channel] - 532))


def _pixel_size(file: ScannerFile, name: str) -> float:
    return next((size for size in file.remarked_numbers(name) if size > 0), USUAL_PIXEL)


def _agilent(file: ScannerFile) -> Dialect:
    flags = ("IsManualFlag", "gIsFeatNonUnifOL", "rIsFeatNonUnifOL", "gIsFeatPopnOL", "rIsFeatPopnOL")
    counts = ("rNumSatPix", "gNumSatPix", "rNumPix", "gNumPix")
    columns = _signals(file, "rMedianSignal", "gMedianSignal", "rBGMedianSignal", "gBGMedianSignal") | {
        "row": file.need("Row"),
        "column": file.need("Col"),
        "x": file.find("PositionX"),
        "y": file.find("PositionY"),
        "correlation": file.find("PixCorrelation"),
        **{name: file.find(name) for name in (*flags, *counts)},
    }
    pixel = _pixel_size(file, "Scan_MicronsPerPixelX")
    diameter = next(iter(file.remarked_numbers("Grid_NomSpotWidth")), 65)

    def derive(given: Quantities) -> Quantities:
        nothing = np.zeros(len(given["red"]))
        found = {"flag": sum((np.nan_to_num(given[name]) for name in flags if name in given), nothing)}
        if all(name in given for name in counts):
            shares = (given[f"{c}NumSatPix"] / np.maximum(given[f"{c}NumPix"], 1) for c in "rg")
            found["saturation"] = 100 * np.fmax(*shares)
        if "x" in given and "y" in given:
            # Older versions count pixels. Taken for micrometres, those would make neighbours overlap.
            steps = np.abs(np.diff(given["x"]))[np.diff(given["column"]) == 1]
            unit = pixel if len(steps) and np.median(steps) < diameter else 1
            found |= {"x": given["x"] * unit, "y": given["y"] * unit, "diameter": nothing + diameter}
        return found

    scan = base_name(file.remark("FeatureExtractor_ScanFileName"))
    header = {"geometry": Geometry(pixel_size=pixel), "images": [(scan, None)] * 2 if scan else []}
    annotations = ("GeneName", "SystematicName", "Description", "ControlType")
    return Dialect(columns, derive, ("ProbeName",), annotations, header)


def _box(file: ScannerFile) -> dict[str, str | None]:
    sides = {"top": "TOP", "bottom": "BOT", "left": "LEFT", "right": "RIGHT"}
    return {side: file.find(name, f"Box {side}") for side, name in sides.items()}


def _from_box(given: Quantities) -> Quantities:
    """The box is in pixels."""
    if not {"top", "bottom", "left", "right"} <= given.keys():
        return {}
    width = given["right"] - given["left"]
    return {"x": given["left"] + width / 2, "y": (given["top"] + given["bottom"]) / 2, "diameter": width}


def _smd(file: ScannerFile) -> Dialect:
    """SMD spelled its headings out in later years."""
    signals = [(f"CH{n}I_MEAN", f"Ch{n} Intensity (Mean)") for n in (2, 1)]
    backgrounds = [(f"CH{n}B_MEDIAN", f"Ch{n} Background (Median)") for n in (2, 1)]
    columns = _signals(file, *signals, *backgrounds) | {
        **_box(file),
        "block": file.find("SECTOR"),
        "row": file.find("SECTORROW", "Y Grid Coordinate (within sector)"),
        "column": file.find("SECTORCOL", "X Grid Coordinate (within sector)"),
        "flag": file.find("FLAG", "Spot Flag"),
        "correlation": file.find("CORR", "Regression Correlation"),
        "red_saturation": file.find("CH2_PER_SAT", "% of saturated Ch2 pixels"),
        "green_saturation": file.find("CH1_PER_SAT", "% of saturated Ch1 pixels"),
    }
    about = ("Gene Symbol", "Gene Name", "Cluster ID", "Accession", "Preferred name", "SUID", "Sequence Type")
    slide = file.remark("SlideName")
    header = {"images": [(slide, None)] * 2 if slide else []}
    return Dialect(
        columns,
        lambda given: _from_box(given) | _worse_saturation(given),
        ("Clone ID", "NAME"),
        about,
        header,
    )


def _scanalyze(file: ScannerFile) -> Dialect:
    columns = _signals(file, "CH2I", "CH1I", "CH2B", "CH1B") | {
        **_box(file),
        "block": file.need("GRID"),
        "row": file.need("ROW"),
        "column": file.need("COL"),
        "flag": file.find("FLAG"),
        "correlation": file.find("CORR"),
    }
    images = [(base_name(file.remark(f"CH{n} IMAGE")), None) for n in (2, 1)]
    return Dialect(columns, _from_box, header={"images": images if all(name for name, _ in images) else []})


def _spot(file: ScannerFile) -> Dialect:
    columns = _signals(file, "Rmean", "Gmean", "morphR", "morphG") | {
        "grid_row": file.need("grid.r"),
        "grid_column": file.need("grid.c"),
        "row": file.need("spot.r"),
        "column": file.need("spot.c"),
        "flag": file.find("badspot"),
    }

    def derive(given: Quantities) -> Quantities:
        return {
            "block": (given["grid_row"] - 1) * np.fmax.reduce(given["grid_column"]) + given["grid_column"]
        }

    return Dialect(columns, derive)


DIALECTS = {GENEPIX: _genepix, AGILENT: _agilent, SMD: _smd, SCANALYZE: _scanalyze, SPOT: _spot}
