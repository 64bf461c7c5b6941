"""The heatmap viewer: its numbers, its exports and what it remembers."""
