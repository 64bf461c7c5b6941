"""Correlated genes: for one gene, for a profile, or for every gene. See docs/patterns.md."""
