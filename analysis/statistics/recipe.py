"""What a test or a network may follow of a recipe."""

from analysis.scale import Scale
from analysis.selection import Recipe, Step
from analysis.selection.filter_steps import Expressed
from analysis.selection.transform_steps import Center, Log2, LogCpm

_BLIND_TO_VALUES = ("arrays", "genes", "present", "calls", "collapse")


def recipe_for_tests(recipe: Recipe, scale: Scale) -> tuple[Recipe, list[str]]:
    """Without the display steps, and with counts left as counts."""
    # Plainly logged, counts would differ wherever their libraries' sizes do.
    logs = (LogCpm, Log2) if scale is Scale.COUNT else (LogCpm,)
    kept: list[Step] = []
    display, counting, logged = [], [], False
    for step in recipe.steps:
        logged |= isinstance(step, logs)
        if step.display:
            display.append(step.name)
        elif _is_usual_filter(step) or (logged and step.name not in _BLIND_TO_VALUES):
            counting.append(step.name)
        else:
            kept.append(step)
    reasons = (
        (display, "Steps that serve a picture make false discoveries in a test."),
        (counting, "The test filters and normalises counts itself, knowing the groups."),
    )
    notes = [f"Left out of the recipe: {', '.join(names)}. {reason}" for names, reason in reasons if names]
    return Recipe(tuple(kept)), notes


def recipe_for_networks(recipe: Recipe, scale: Scale) -> tuple[Recipe, list[str]]:
    """Without a last step that centers genes, whose levels the model needs in order to even out noise."""
    last = recipe.steps[-1] if recipe.steps else None
    if isinstance(last, Center) and last.arrays == "none":
        return Recipe(recipe.steps[:-1]), [
            "Left out of the recipe: center. The network centers genes itself."
        ]
    return recipe, []


def _is_usual_filter(step: Step) -> bool:
    # Blind to the groups, `expressed` would lose the genes that only one group has. Bounds of one's own stay.
    return isinstance(step, Expressed) and step == Expressed(by=step.by)
