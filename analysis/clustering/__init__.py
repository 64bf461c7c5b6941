"""Hierarchical clustering and nearest neighbours, on one engine for all metrics. See docs/clustering.md."""
