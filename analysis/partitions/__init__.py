"""Self-organizing maps and k-means, with the gap statistic and stability runs. See docs/patterns.md."""
