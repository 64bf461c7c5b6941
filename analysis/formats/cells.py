"""What the text of a cell means: a number, a missing value, or words that no spreadsheet may run."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from analysis.formats.options import ReadOptions

EXCEL_ERRORS = ("#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#spill!", "#calc!")
MISSING = frozenset(("", "na", "n/a", "<na>", "nan", "-nan", "null", *EXCEL_ERRORS))

# Loose on purpose: a column of "<0.1" or "12%" is a column of numbers with something to put right.
NUMBER_LIKE = re.compile(
    r"[<>~(]?\s?[-+−–]?[$€£]?(?:[.,]?\d+(?:[.,]\d+|[ '’\xa0\u202f]\d{3})*\.?(?:e[-+]?\d+)?|inf(?:inity)?)"
    r"\s?[-%*)€]?",
    re.IGNORECASE,
)
_FORMULA = r"^['\s]*[=+\-@]"
_HARMLESS = r"^(?:[-+]+|[-+]?\.?\d[\d.]*(?:[eE][-+]?\d+)?)$"


def as_plain_text(texts: pl.Series) -> pl.Series:
    """Puts an apostrophe before whatever a spreadsheet would run as a formula."""
    runs = _runs_as_formula(texts)
    return ("'" + texts).zip_with(runs, texts).alias(texts.name) if runs.any() else texts


def as_typed(texts: pl.Series) -> pl.Series:
    """Undoes `as_plain_text`."""
    marked = texts.str.starts_with("'")
    if not marked.any():
        return texts
    rest = texts.str.slice(1)
    return rest.zip_with(marked & _runs_as_formula(rest), texts)


def _runs_as_formula(texts: pl.Series) -> pl.Series:
    return texts.str.contains(_FORMULA) & ~texts.str.contains(_HARMLESS)


def is_sentence(cell: str) -> bool:
    """As a footnote is, and a row of numbers that lost its separators is not."""
    words = cell.split()
    return len(words) > 2 and 2 * sum(bool(NUMBER_LIKE.fullmatch(word)) for word in words) < len(words)


def missing_words(options: ReadOptions) -> frozenset[str]:
    return MISSING | {word.strip().lower() for word in options.missing}


def distinct_names(names: Iterable[str]) -> list[str]:
    """Numbers the repeats of a heading, for use as keys."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        key = name
        while seen[key]:
            seen[name] += 1
            key = f"{name} ({seen[name]})"
        seen[key] += 1
        result.append(key)
    return result


@dataclass(frozen=True)
class Notation:
    """How one file writes its numbers."""

    missing: frozenset[str] = MISSING
    decimal: str | None = None  # "point" or "comma"; None is a point, with no thousands marks allowed

    def parse(self, cells: pl.Series) -> tuple[pl.Series, pl.Series]:
        """The numbers, null where missing, and which cells are neither a finite number nor missing."""
        text = pl.col("cell").str.strip_chars()
        digits = text.str.replace_all("−", "-", literal=True)
        if self.decimal:
            mark, group = (
                (",", r"[. '’\xa0\u202f]") if self.decimal == "comma" else (".", r"[, '’\xa0\u202f]")
            )
            grouped = digits.str.contains(rf"^[-+]?[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?:[{mark}]\d*)?$")
            digits = pl.when(grouped).then(digits.str.replace_all(group, "")).otherwise(digits)
        if self.decimal == "comma":
            digits = digits.str.replace_many([".", ","], ["?", "."])
        number = digits.cast(pl.Float64, strict=False)
        missing = text.str.to_lowercase().is_in(list(self.missing))
        stray = ~missing & ~number.is_finite().fill_null(False)
        parsed = cells.to_frame("cell").lazy().select(number=pl.when(~missing).then(number), stray=stray)
        numbers, strays = parsed.collect().get_columns()
        return numbers, strays
