"""Drawing: palettes, tiles for the viewer, and still figures."""
