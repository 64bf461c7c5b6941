"""The pages of partitions, correlated genes and principal components."""
