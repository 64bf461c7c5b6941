"""Recipes: ordered filters and transforms. Declaring one loads no NumPy; `apply` runs it."""

from analysis.selection.recipe import STEPS, Recipe, proposed_recipe
from analysis.selection.step import Step

__all__ = ["STEPS", "Recipe", "Step", "proposed_recipe"]
