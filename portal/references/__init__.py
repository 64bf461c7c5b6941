"""References, and what they say about gene lists, branches and partitions."""
