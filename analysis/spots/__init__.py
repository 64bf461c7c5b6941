"""Two-colour arrays: from scanner files to a dataset whose cells remember their spots."""
