"""Gene lists: saved from a heatmap, pasted, or combined from others."""
