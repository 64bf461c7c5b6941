"""Principal components of the arrays. See docs/patterns.md."""
