"""Running a method on a dataset, and what comes of it."""
