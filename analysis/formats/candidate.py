"""A column of a table while its role is open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.dataset import Floats
from analysis.formats import headings
from analysis.formats.calls import are_calls
from analysis.formats.cells import NUMBER_LIKE
from analysis.formats.report import Role

FEWEST_ROWS_TO_JUDGE = 15
_PLAIN_NUMBERS = re.compile(r"(?:-?\d+(?:\.\d+)?\n)*")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d\d?)?")


@dataclass(eq=False)
class Candidate:
    index: int
    name: str
    sampled: Sequence[str]
    cells: list[str]  # the same, without the missing
    role: Role | None = None
    reason: str = ""

    def take(self, role: Role, reason: str) -> None:
        self.role, self.reason = role, reason

    def is_headed(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(self.words))

    @cached_property
    def words(self) -> str:
        return headings.words_of(self.name[:200])

    @cached_property
    def is_text(self) -> bool:
        if _PLAIN_NUMBERS.fullmatch("\n".join([*self.cells, ""])):
            return False
        words = [cell for cell in self.cells if not NUMBER_LIKE.fullmatch(cell)]
        numbers = set(self.cells) - set(words)
        if 4 * sum("." in cell for cell in numbers) >= len(self.cells):
            return False
        # Many cells of one word, such as "n.d.", are gaps in a column of numbers.
        return 2 * len(words) > len(self.cells) and not (numbers and len(set(words)) <= min(2, len(numbers)))

    @property
    def holds_calls(self) -> bool:
        other_things = headings.ATTRIBUTE, headings.CHANGE_CALL
        return self.is_text and are_calls(self.cells) and not any(map(self.is_headed, other_things))

    @property
    def may_hold_values(self) -> bool:
        return not (self.is_text or self.role == "id" or self.is_headed(headings.ATTRIBUTE))

    @cached_property
    def by_row(self) -> Floats:
        """NaN where a sampled row has no plain number."""
        plain = (_NUMBER.fullmatch(cell.strip()[:40].replace("\N{MINUS SIGN}", "-")) for cell in self.sampled)
        return np.array([float(match[0].replace(",", ".")) if match else np.nan for match in plain])

    @cached_property
    def numbers(self) -> Floats:
        return self.by_row[~np.isnan(self.by_row)]

    @property
    def is_whole(self) -> bool:
        return bool((self.numbers % 1 == 0).all())

    @property
    def holds_categories(self) -> bool:
        return self.is_text and 5 * len(set(self.cells)) <= len(self.cells)

    @property
    def counts_rows(self) -> bool:
        """Whether the cells run 0, 1, 2 … or 1, 2, 3 …, as far as the sample's first rows show."""
        first = self.cells[:FEWEST_ROWS_TO_JUDGE]
        return any(first == [str(start + i) for i in range(max(len(first), 2))] for start in (0, 1))


def undecided(columns: list[Candidate]) -> list[Candidate]:
    return [column for column in columns if column.role is None]
