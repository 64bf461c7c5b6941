"""Two-colour arrays: their upload, the datasets retrieved from them, and their spots in the viewer."""
