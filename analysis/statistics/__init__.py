"""Tests of each gene against a design: comparisons, time courses and networks."""
