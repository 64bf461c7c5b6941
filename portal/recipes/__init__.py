"""Recipes: saving them, previewing them, and taking what they select away."""
