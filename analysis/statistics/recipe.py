"""What a statistical test may follow of a recipe."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis.scale import Scale
from analysis.selection import Recipe, Step
from analysis.selection.filter_steps import Expressed
from analysis.selection.transform_steps import Log2, LogCpm

if TYPE_CHECKING:
    from analysis.dataset import Dataset
    from analysis.selection.outcome import Outcome

_BLIND_TO_VALUES = ("arrays", "genes", "present", "calls", "collapse")


class _Log2UnlessCounts(Log2):
    """Plainly logged, counts would differ wherever their libraries' sizes do."""

    def run(self, dataset: Dataset) -> Outcome:
        from analysis.selection.outcome import CHECK_SCALE, Outcome

        if dataset.scale is Scale.COUNT:
            return Outcome(dataset, [f"log2 was left out: the test logs counts itself. {CHECK_SCALE}"])
        return Log2(offset=self.offset).run(dataset)


def recipe_for_tests(recipe: Recipe) -> tuple[Recipe, list[str]]:
    """Without the display steps, and with counts left as counts."""
    kept: list[Step] = []
    display, counting = [], []
    for step in recipe.steps:
        if step.display:
            display.append(step.name)
        elif _replaced_by_voom(step) or (LogCpm.name in counting and step.name not in _BLIND_TO_VALUES):
            counting.append(step.name)
        else:
            kept.append(_Log2UnlessCounts(offset=step.offset) if isinstance(step, Log2) else step)
    reasons = (
        (display, "Steps that serve a picture make false discoveries in a test."),
        (counting, "The test filters and normalises counts itself, knowing the groups."),
    )
    notes = [f"Left out of the recipe: {', '.join(names)}. {reason}" for names, reason in reasons if names]
    return Recipe(tuple(kept)), notes


def _replaced_by_voom(step: Step) -> bool:
    # Blind to the groups, `expressed` would lose the genes that only one group has. Bounds of one's own stay.
    return isinstance(step, LogCpm) or (isinstance(step, Expressed) and step == Expressed(by=step.by))
