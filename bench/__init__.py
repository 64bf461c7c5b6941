"""Benchmarks beside the fastest peers. `make bench` prints the table."""
