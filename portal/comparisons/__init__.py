"""What the pages of comparisons, time courses and networks ask of the server."""
